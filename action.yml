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
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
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
      run: |
        home=$RUNNER_TEMP/itemise
        "$PYTHON" -m venv "$home"
        PATH=$home/bin:$home/Scripts:$PATH
        python -m pip install --quiet "$GITHUB_ACTION_PATH"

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
