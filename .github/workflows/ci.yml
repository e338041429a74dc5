name: CI

on:
  push:
  pull_request:
  workflow_dispatch:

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
        # These answer some queries differently from both of those.
        include:
          - { os: ubuntu-latest, godot: 4.4.1-stable }
          - { os: ubuntu-latest, godot: 4.5.1-stable }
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

  csharp:
    strategy:
      fail-fast: false
      matrix:
        godot: [4.3-stable, 4.6.3-stable]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 8.0.x
      - name: Download the .NET editor
        working-directory: ${{ runner.temp }}
        env:
          GH_TOKEN: ${{ github.token }}
          VERSION: ${{ matrix.godot }}
        run: |
          name=Godot_v${VERSION}_mono_linux
          gh release download "$VERSION" --repo godotengine/godot --pattern "${name}_x86_64.zip" --pattern SHA512-SUMS.txt
          sha512sum --check --ignore-missing SHA512-SUMS.txt
          unzip -q "${name}_x86_64.zip"
          echo "GODOT=$PWD/${name}_x86_64/$name.x86_64" >> "$GITHUB_ENV"
      - run: rustup toolchain install --no-self-update "$RUSTUP_TOOLCHAIN"
      - run: cargo xtask check-csharp

  core:
    runs-on: ubuntu-latest
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install -y qemu-user libc6-arm64-cross libc6-armhf-cross
      - run: rustup toolchain install --no-self-update "$RUSTUP_TOOLCHAIN" --component rust-src
      - run: cargo package --locked --package fast-grid
      - run: cargo xtask check-platforms --targets linux

  # GitHub's Macs have both Xcode and the Android NDK. A run by hand tries a release without a tag.
  package:
    if: startsWith(github.ref, 'refs/tags/') || github.event_name == 'workflow_dispatch'
    runs-on: macos-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Rust
        run: >
          rustup toolchain install --no-self-update "$RUSTUP_TOOLCHAIN" --component rust-src
          --target x86_64-unknown-linux-gnu,aarch64-unknown-linux-gnu,armv7-unknown-linux-gnueabihf
          --target x86_64-pc-windows-gnu,aarch64-pc-windows-gnullvm
          --target x86_64-apple-darwin,aarch64-apple-darwin,aarch64-apple-ios
          --target aarch64-linux-android,armv7-linux-androideabi,x86_64-linux-android
          --target wasm32-unknown-emscripten
      - run: cargo xtask package --out dist
      - name: Check that the tag is the version in Cargo.toml
        if: startsWith(github.ref, 'refs/tags/')
        run: ls "dist/fast_grid-${GITHUB_REF_NAME#v}.zip"
      - uses: actions/upload-artifact@v4
        with:
          name: zip
          path: dist

  check-package:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, windows-11-arm, macos-latest]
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
    if: startsWith(github.ref, 'refs/tags/')
    needs: [test, csharp, core, check-package]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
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
      - name: List the fields of the Asset Library's form
        run: |
          jq --arg repo "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --arg tag "$GITHUB_REF_NAME" \
            --arg raw "https://raw.githubusercontent.com/$GITHUB_REPOSITORY/$GITHUB_REF_NAME" '
            ($tag | ltrimstr("v")) as $version | . + {
              version_string: $version,
              browse_url: $repo,
              issues_url: "\($repo)/issues",
              download_commit: "\($repo)/releases/download/\($tag)/fast_grid-\($version).zip",
              icon_url: "\($raw)/.github/asset-library/icon.png"
            }' .github/asset-library/listing.json | sed 's/^/    /' >> "$GITHUB_STEP_SUMMARY"
