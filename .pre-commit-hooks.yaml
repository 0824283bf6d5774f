# --as-walked gives the staged names a folder walk's scope. One process sees them all, so that it
# can follow code from file to file.
- id: itemise-update
  name: itemise update
  description: Refresh the markers and sidecars of the staged files.
  entry: itemise update --as-walked
  language: python
  require_serial: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
- id: itemise-check
  name: itemise check
  description: Fail if the index of a staged file does not match its code.
  entry: itemise check --as-walked
  language: python
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
