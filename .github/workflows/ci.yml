# Tests each change on three systems. A tag such as v0.2.0 also becomes a release, with
# archives and wheels. A run that is started by hand builds and checks those, and releases nothing.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - if: runner.os == 'Linux'
        run: .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome
      - name: Run every scenario in every browser before a release
        if: runner.os == 'Linux' && github.ref_type == 'tag'
        run: .ci/web target/debug/whilter --full
        env:
          CHROMIUM: /usr/bin/google-chrome
      - if: runner.os != 'Linux'
        run: cargo test --locked

  archives:
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    strategy:
      matrix:
        include:
          - os: ubuntu-24.04
            targets: x86_64-unknown-linux-gnu x86_64-win7-windows-gnu
          - os: macos-15
            targets: aarch64-apple-darwin
          # Only for its wheel.
          - os: windows-2025
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid --package whilter | sed 's/.*[#@]//')"
      - uses: actions/setup-python@v6
        with:
          # The oldest that the wheels are for.
          python-version: "3.10"
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes gcc-mingw-w64-x86-64-win32 zip
          rustup component add rust-src
          tools/release/crates.sh
      - if: matrix.targets
        run: tools/release/build.sh ${{ matrix.targets }}
      - name: Build the wheel, install it and play a game
        run: PYTHON=python tools/release/wheel.sh
      - name: Install it as the manual says, in Windows' own shell
        if: runner.os == 'Windows'
        shell: cmd
        working-directory: target/dist
        run: pip install --no-index --find-links . whilter && python ..\..\tools\release\play.py
      - name: Install from Git
        if: runner.os == 'Linux'
        run: |
          pip install "git+file://$PWD"
          python tools/release/play.py
      - name: Play a game on a system with the oldest glibc
        if: runner.os == 'Linux'
        run: |
          docker run --rm --volume "$PWD:/source" rockylinux/rockylinux:8 bash -ec '
            dnf install --assumeyes --quiet python3.11-pip tar
            python3.11 -m pip install --no-index --find-links /source/target/dist whilter
            python3.11 /source/tools/release/play.py
            tar --extract --file /source/target/dist/whilter-*-linux-*.tar.gz --directory /opt
            /opt/whilter-*/whilter analyse Cross --depth 8'
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: target/dist/*
          if-no-files-found: error

  web:
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: |
          rustup target add wasm32-unknown-unknown
          tools/release/web.sh
          cd target/dist && zip -qr "$(basename whilter-*.tgz .tgz)-site.zip" site
      - uses: actions/upload-artifact@v7
        with:
          name: web
          path: target/dist/whilter-*
          if-no-files-found: error
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/dist/site

  # It needs Pages turned on, with "GitHub Actions" as the source, and tags allowed in the github-pages environment.
  site:
    if: github.ref_type == 'tag'
    needs: [test, web]
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4

  release:
    if: github.ref_type == 'tag'
    needs: [test, archives, web]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: |
          sha256sum whilter-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes whilter-* SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
