# Tests each change on three systems. A tag such as v0.2.0 also becomes a release, with
# archives and wheels.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - if: runner.os == 'Linux'
        run: .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome
      - if: runner.os != 'Linux'
        run: cargo test --locked

  archives:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        include:
          # In Debian 12, since the program needs a glibc as new as its builder's.
          - os: ubuntu-latest
            container: rust:1-bookworm
            targets: x86_64-unknown-linux-gnu x86_64-win7-windows-gnu
          - os: macos-latest
            targets: aarch64-apple-darwin
          # Only for its wheel.
          - os: windows-latest
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v5
      - name: Check that the tag is the version
        shell: bash
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid --package whilter | sed 's/.*[#@]//')"
      - if: runner.os == 'Linux'
        run: |
          apt-get update
          apt-get install --yes gcc-mingw-w64-x86-64-win32 python3-venv zip
          rustup component add rust-src
      - if: matrix.targets
        run: tools/release/build.sh ${{ matrix.targets }}
      - run: tools/release/wheel.sh
        shell: bash
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: target/dist/*
          if-no-files-found: error

  release:
    needs: [test, archives]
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
