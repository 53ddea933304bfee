# A tag such as v0.1.0 builds the installers and the wheel, and drafts a release. Run by hand, it only builds them.
name: Release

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
  package:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, macos-latest, windows-latest]
        include:
          # A binary needs the glibc that built it. This is the oldest Ubuntu that has WebKitGTK 4.1, so the .deb
          # installs on later ones and on Debian 12.
          - system: ubuntu-24.04
            container: ubuntu:22.04
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.container }}
    steps:
      - name: Install Git and rustup in the container
        if: matrix.container
        run: |
          apt-get update
          DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates curl git
          curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: scripts/package
      - name: Score the demo with the binary
        run: |
          target/release/errata import "$RUNNER_TEMP/demo.errata" data/demo
          target/release/errata score "$RUNNER_TEMP/demo.errata" | grep tesseract
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/package/*
          if-no-files-found: error

  wheel:
    runs-on: ubuntu-24.04
    # A wheel needs the glibc that built it, and servers are often older than desktops.
    container: quay.io/pypa/manylinux_2_28_x86_64
    steps:
      - name: Install rustup in the container
        run: |
          curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal --default-toolchain 1.95
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
          echo /opt/python/cp312-cp312/bin >> "$GITHUB_PATH"
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: scripts/wheel
      - name: Score the demo with the installed wheel
        run: |
          python3 -m venv /tmp/installed
          /tmp/installed/bin/pip install target/wheels/*.whl
          /tmp/installed/bin/errata import /tmp/demo.errata data/demo
          /tmp/installed/bin/errata score /tmp/demo.errata | grep tesseract
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: target/wheels/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [package, wheel]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum -- * > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes -- *
        env:
          GH_TOKEN: ${{ github.token }}
