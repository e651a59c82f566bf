name: CI
on: [push, pull_request]
permissions:
  contents: read

jobs:
  stage:
    strategy:
      fail-fast: false
      matrix:
        stage: [format, lint, full, backends, cuda, sanitize, compilers, platforms, benchmarks, python, models]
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
