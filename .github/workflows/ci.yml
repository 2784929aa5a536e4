name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test-and-bundle:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Lint, types, tests and wheel
        if: runner.os == 'Linux'
        # The set-up installs system packages unasked only as root.
        run: |
          sudo env "PATH=$PATH" "LD_LIBRARY_PATH=$LD_LIBRARY_PATH" bash .ci/run
          sudo chown -R "$USER" .

      - name: Tests
        if: runner.os != 'Linux'
        run: scripts/test

      - name: Bundle
        run: scripts/bundle

      - name: Train and export with the bundle
        run: |
          dist/LossLab/LossLab train iris --json
          dist/LossLab/LossLab export lesson --scene 2 -o scene.png
          test -s scene.png

      - uses: actions/upload-artifact@v4
        with:
          name: LossLab-${{ runner.os }}
          path: dist/LossLab-*
          if-no-files-found: error
