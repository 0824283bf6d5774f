#!/bin/bash
# Usage: backup FOLDER

set -eu
TARGET=/var/backups

# Print a message and stop.
fail() {
  echo "$1" >&2
  exit 1
}

function pack {
  tar -czf "$TARGET/$1.tgz" "$1" || fail "cannot pack $1"
}

# ---- Run ----

pack "$1"
