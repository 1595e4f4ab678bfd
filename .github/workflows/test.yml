name: tests
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.13"] # the oldest, and the newest that the training libraries have wheels for
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - name: Install OpenMP, which LightGBM needs
        if: runner.os == 'macOS'
        run: brew install libomp
      - name: Install bugcast
        run: |
          python -m venv .venv-dev
          "$PROGRAMS/python" -m pip install --quiet --editable ".[studies,cluster,dev]"
          echo "$PROGRAMS" >> "$GITHUB_PATH"
        env:
          PROGRAMS: ${{ github.workspace }}/.venv-dev/${{ runner.os == 'Windows' && 'Scripts' || 'bin' }}
      # Without CI set, a test whose editor or browser is missing is skipped. `.ci/run` installs those too.
      - run: CI='' pytest -n 2 --dist loadgroup

  # This runs the Action on this repository itself, from a shallow checkout.
  action:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v7
      - id: bugcast
        uses: ./
        with:
          fail-on: high
      - name: Expect a report
        run: test -s "$SARIF"
        env:
          SARIF: ${{ steps.bugcast.outputs.sarif }}
