name: bugcast
description: Rank the changed Java files by defect risk per line, so that a reviewer knows where to start.
branding:
  icon: activity
  color: orange

inputs:
  fail-on:
    description: Fail if the change adds or worsens a tangled method. Give `high`, or `medium` for a stricter limit.
    default: ""
  comment:
    description: Post the report on the pull request, and update it in place. Needs permission to write pull requests.
    default: "false"
  token:
    description: Used for the comment only.
    default: ${{ github.token }}
  base:
    description: What to compare with. By default the pull request's base, or the commit before a push.
    default: ""
  working-directory:
    description: The checkout.
    default: .

outputs:
  sarif:
    description: The path of the report as SARIF. Empty if nothing could be checked.
    value: ${{ steps.report.outputs.sarif }}
  failed:
    description: Whether the gate failed, `true` or `false`.
    value: ${{ steps.report.outputs.failed }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.12"
        update-environment: false

    # -I keeps the checkout, which a pull request controls, off Python's import path.
    # On Linux that Python finds its library only through LD_LIBRARY_PATH, which is set for our own steps alone.
    - id: install
      name: Install bugcast
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        if [ "$RUNNER_OS" = Linux ]; then
          export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        fi
        python="$RUNNER_TEMP/bugcast/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then
          python="$RUNNER_TEMP/bugcast/Scripts/python.exe"
        fi
        "$PYTHON" -I -m venv "$RUNNER_TEMP/bugcast"
        "$python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        printf '%s\n' "python=$python" "libraries=$LD_LIBRARY_PATH" >> "$GITHUB_OUTPUT"

    - id: prepare
      name: Fetch the history
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        NoDefaultCurrentDirectoryInExePath: "1" # Windows would run a git.exe that is in the checkout.
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
      run: '"$PYTHON" -I -m bugcast_hooks.action prepare'

    - id: cache
      if: steps.prepare.outputs.base != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.cache }}
        key: bugcast-${{ steps.prepare.outputs.base }}
        restore-keys: bugcast-

    - id: report
      name: Check the change
      if: steps.prepare.outputs.base != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        NoDefaultCurrentDirectoryInExePath: "1"
        BUGCAST_BASE: ${{ steps.prepare.outputs.base }}
        BUGCAST_HEAD: ${{ steps.prepare.outputs.head }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: '"$PYTHON" -I -m bugcast_hooks.action report'

    - if: steps.report.outputs.cached == 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.cache }}
        key: bugcast-${{ steps.prepare.outputs.base }}

    - name: Gate
      if: steps.report.outputs.failed == 'true'
      shell: bash
      run: |
        echo "The bugcast gate failed; the job summary says why."
        exit 1
