name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

# A newer clippy has new warnings, which would fail a release.
env:
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        godot: [4.3-stable, newest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Choose Godot
        env:
          GH_TOKEN: ${{ github.token }}
          VERSION: ${{ matrix.godot }}
        run: |
          if [ "$VERSION" = newest ]; then
            VERSION=$(gh api repos/godotengine/godot/releases --jq '.[].tag_name' | grep '^4.*-stable$' | sed 's/-stable//' | sort -t. -k2,2n -k3,3n | tail -1)-stable
          fi
          echo "GODOT_VERSION=$VERSION" >> "$GITHUB_ENV"
      - run: rustup toolchain install --no-self-update "$RUSTUP_TOOLCHAIN" --component clippy,rustfmt
      - run: cargo xtask test

  package:
    if: startsWith(github.ref, 'refs/tags/')
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install --no-self-update "$RUSTUP_TOOLCHAIN"
      - run: cargo xtask package --out dist
      - name: Check that the tag is the version in Cargo.toml
        run: ls "dist/fast_grid-${GITHUB_REF_NAME#v}.zip"
      - uses: actions/upload-artifact@v4
        with:
          name: zip
          path: dist

  check-package:
    needs: package
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: zip
      - run: rustup toolchain install --no-self-update "$RUSTUP_TOOLCHAIN"
        shell: bash
      - run: cargo xtask check-package fast_grid-*.zip
        shell: bash

  release:
    needs: [test, check-package]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: zip
      - name: Attach the zip to the tag
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
          gh release upload "$GITHUB_REF_NAME" fast_grid-*.zip --clobber
