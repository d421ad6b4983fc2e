name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # The compatibility guard needs the last release.
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  action:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - id: olmlint
        uses: ./
        with:
          working-directory: testdata
          paths: widget-operator
          targets: kubernetes:1.34
          fail-on: warning
          sarif-file: reports/olmlint.sarif
          junit-file: reports/olmlint.xml
      - name: Check the outputs
        shell: bash
        env:
          ERRORS: ${{ steps.olmlint.outputs.errors }}
          SARIF: ${{ steps.olmlint.outputs.sarif-file }}
          JUNIT: ${{ steps.olmlint.outputs.junit-file }}
        run: |
          test "$ERRORS" = 0
          test -s "$SARIF"
          test -s "$JUNIT"
