name: itemise check
description: Annotate the rows and markers that no longer match the code, and write a job summary.
inputs:
  paths:
    description: The files and folders to check, one to a line.
    default: .
  strict:
    description: Whether warnings fail the job too.
    default: "false"
  select:
    description: Report only these finding codes.
    default: ""
  ignore:
    description: Do not report these finding codes.
    default: ""
  sarif:
    description: A file to write the findings to as SARIF.
    default: ""
  commit:
    description: On a push, whether to refresh the itemised files first, and commit and push the result.
    default: "false"
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false
    - name: Check
      shell: bash
      # Inputs travel as variables, so that none is read as shell.
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PLACES: ${{ inputs.paths }}
        STRICT: ${{ inputs.strict }}
        SELECT: ${{ inputs.select }}
        IGNORE: ${{ inputs.ignore }}
        SARIF: ${{ inputs.sarif }}
        COMMIT: ${{ inputs.commit }}
      run: |
        home=$RUNNER_TEMP/itemise
        "$PYTHON" -m venv "$home"
        PATH=$home/bin:$home/Scripts:$PATH
        python -m pip install --quiet "$GITHUB_ACTION_PATH"

        refresh() {
          if ! git diff --quiet HEAD; then
            echo "::error::An earlier step has changed tracked files, so no refresh is committed."
            exit 1
          fi
          # A file that cannot be refreshed is reported by the check below.
          git ls-files -z -- '*.index.md' | xargs -0 -r itemise update --as-walked -- || true
          if git diff --quiet HEAD; then return; fi
          git -c user.name='github-actions[bot]' \
            -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --quiet --all --no-verify --message 'Refresh the markers and sidecars'
          if git push --quiet origin "HEAD:$GITHUB_REF"; then return; fi
          newest=$(git ls-remote origin "$GITHUB_REF")
          if [[ $newest == "$GITHUB_SHA"* ]]; then
            echo "::error::The refresh was not pushed. The job needs 'contents: write', and the branch's rules must allow the push."
            exit 1
          fi
          echo "::notice::The branch has moved on, so the run for its newest commit will refresh it."
        }
        # Never for a pull request, or from a checkout of anything but what was pushed.
        if [[ $COMMIT == [Tt]rue && $GITHUB_EVENT_NAME == push && $GITHUB_REF == refs/heads/* &&
          $(git rev-parse HEAD) == "$GITHUB_SHA" ]]; then
          refresh
        fi

        arguments=(--select="$SELECT" --ignore="$IGNORE")
        if [[ $STRICT == [Tt]rue ]]; then arguments+=(--strict); fi
        arguments+=(--)
        while read -r path; do
          if [[ -n $path ]]; then arguments+=("$path"); fi
        done <<< "$PLACES"

        itemise check --format markdown "${arguments[@]}" >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
        if [[ -n $SARIF ]]; then
          itemise check --format sarif --output="$SARIF" "${arguments[@]}" 2> /dev/null || true
        fi
        itemise check --format github "${arguments[@]}"
