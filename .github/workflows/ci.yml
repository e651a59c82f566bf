name: CI
on: [push, pull_request]
permissions:
  contents: read

jobs:
  stage:
    strategy:
      fail-fast: false
      matrix:
        stage: [format, manual, lint, full, backends, cuda, sanitize, compilers, platforms, systems, portable,
                debuggers, packages, benchmarks, python, models]
    name: ${{ matrix.stage }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    env:
      CCACHE_DIR: /tmp/ccache
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates git python3-dev python3-venv
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: /tmp/ccache
          key: ${{ matrix.stage }}-${{ github.sha }}
          restore-keys: ${{ matrix.stage }}-
      - run: |
          git config --global --add safe.directory '*'
          .ci/run ${{ matrix.stage }}

  # These two jobs have not yet run, so they cannot fail the workflow.
  macos:
    name: macOS (not yet run)
    runs-on: macos-15
    continue-on-error: true
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: brew install boost eigen libzip ninja nlohmann-json pkgconf xsimd
      - run: cmake --workflow --preset system

  windows:
    name: Windows (not yet run)
    runs-on: windows-2025
    continue-on-error: true
    timeout-minutes: 30
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          pacboy: boost:p cmake:p eigen3:p gcc:p libzip:p ninja:p nlohmann-json:p pkgconf:p xsimd:p
      - run: cmake --workflow --preset system
