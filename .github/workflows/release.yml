# A tag such as v1.2.3 gives a draft release with each platform's binary, wheel, npm tarball and C libraries.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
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
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update && rustup default 1.95
      - run: packaging/release dist
        env:
          MATURIN_PEP517_ARGS: ${{ matrix.maturin }}
      - name: Try the wheel and its binary
        run: |
          python -m pip install --no-index dist/*.whl
          python examples/python/host.py | grep "done: repair"
          version=$(abide --version)
          [ "$GITHUB_REF_TYPE" != tag ] || [ "$version" = "abide ${GITHUB_REF_NAME#v}" ]
      - if: matrix.runner == 'ubuntu-22.04'
        run: packaging/check --all
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Attach the files to a draft release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- * >../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./* ../SHA256SUMS
