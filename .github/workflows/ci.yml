name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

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
      - run: rustup update stable --no-self-update
      - run: cargo xtask test

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: cargo xtask package --out dist
      - run: cargo xtask check-package dist/*.zip
      - name: Attach the zip to the tag
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
          gh release upload "$GITHUB_REF_NAME" dist/*.zip --clobber
