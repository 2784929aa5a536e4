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
        os: [ubuntu-24.04, windows-latest, macos-latest]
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
          dist/LossLab/LossLab train iris --code core/examples/adam.py --json
          dist/LossLab/LossLab train tests/data/tables/libreoffice.xlsx --json
          dist/LossLab/LossLab export lesson --scene 2 -o scene.png
          test -s scene.png

      - uses: actions/upload-artifact@v6
        with:
          name: LossLab-${{ runner.os }}
          path: dist/LossLab-*
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test-and-bundle
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: LossLab-*
          merge-multiple: true

      - name: Check that each system has a bundle of the tag's version
        run: ls "LossLab-${GITHUB_REF_NAME#v}"-{Linux,Windows,Darwin}-*

      - name: Attach the bundles to the release
        # A tag that was made on GitHub's release page has its release already.
        run: |
          gh release view "$GITHUB_REF_NAME" ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --title "LossLab ${GITHUB_REF_NAME#v}" \
              --notes "Unpack the archive for your system (Darwin is macOS) and start LossLab. It needs no Python."
          gh release upload "$GITHUB_REF_NAME" LossLab-* --clobber
