# The part of a release that dist does not make: a wheel for each platform. release.yml calls it.
name: wheels

on:
  workflow_call:
    inputs:
      plan:
        required: true
        type: string

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Maturin examines the module but not the binary beside it, so the tag names the runner's own glibc.
          - { runner: ubuntu-22.04, maturin: --compatibility manylinux_2_35 }
          - { runner: ubuntu-22.04-arm, maturin: --compatibility manylinux_2_35 }
          - { runner: macos-15 }
          - { runner: macos-15-intel }
          - { runner: windows-2022 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update && rustup default 1.95
      - run: python -m pip wheel --no-deps --wheel-dir wheels .
        env:
          MATURIN_PEP517_ARGS: ${{ matrix.maturin }}
      - name: Try the wheel and its binary
        run: |
          python -m pip install --no-index wheels/*.whl
          python examples/python/host.py | grep "done: repair"
          abide --version
      - if: matrix.runner == 'ubuntu-22.04'
        run: packaging/check --all
      # release.yml attaches all that is named artifacts-*.
      - uses: actions/upload-artifact@v4
        with:
          name: artifacts-wheel-${{ matrix.runner }}
          path: wheels
