# Makes a release from a tag such as v1.2.3: archives, installers, wheels, the npm package and the static site.
# Started by hand, it builds them all and publishes nothing. This workflow has not been run.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  DIST_INSTALLER: https://github.com/axodotdev/cargo-dist/releases/download/v0.33.0/cargo-dist-installer
  RELEASE_TAG: ${{ github.ref_type == 'tag' && github.ref_name || '' }}

jobs:
  # Each system builds for itself, so that it can run what it has built.
  programs:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2022, windows-11-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update && rustup default stable
      - if: runner.os != 'Windows'
        run: curl --proto '=https' --tlsv1.2 -LsSf "$DIST_INSTALLER.sh" | sh
      - if: runner.os == 'Windows'
        shell: pwsh
        run: irm "$env:DIST_INSTALLER.ps1" | iex
      - if: runner.os != 'Linux'
        run: .ci/dist archive
      # A program needs the glibc that it was linked with, so it is built in Ubuntu 22.04.
      - if: runner.os == 'Linux'
        run: |
          docker run --rm --user "$(id -u):$(id -g)" --volume "$HOME:$HOME" --workdir "$PWD" \
            --env HOME --env PATH --env GITHUB_REPOSITORY --env RELEASE_TAG \
            buildpack-deps:jammy .ci/dist archive

      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          # On Linux it builds in a container with an old glibc, apart from the archive's build.
          args: --release --manifest-path bindings/python/Cargo.toml --target-dir target/wheel --out wheels
          manylinux: auto
      - name: Test the wheel
        run: |
          python -m pip install wheels/*.whl pytest
          python -m pytest bindings/python/tests/test_{game,games,engine,batch}.py

      - uses: actions/upload-artifact@v7
        with:
          name: archive-${{ matrix.runner }}
          path: |
            target/distrib/*.tar.xz*
            target/distrib/*.zip*
            target/distrib/*-dist-manifest.json
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.runner }}
          path: wheels

  portable:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --manifest-path bindings/python/Cargo.toml --out target/portable
      - run: rustup target add wasm32-unknown-unknown
      - run: cargo install wasm-bindgen-cli --version "$(cargo pkgid wasm-bindgen | cut -d @ -f 2)"
      - run: node web/tools/build-site.js target/bonduc-site
      - run: tar --create --gzip --file target/portable/bonduc-site.tar.gz --directory target bonduc-site
      - run: node bindings/wasm/build.js target/npm
      - run: npm pack ./target/npm --pack-destination target/portable
      - uses: actions/upload-artifact@v7
        with:
          name: portable
          path: target/portable

  release:
    needs: [programs, portable]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - run: curl --proto '=https' --tlsv1.2 -LsSf "$DIST_INSTALLER.sh" | sh
      - uses: actions/download-artifact@v8
        with:
          path: target/distrib
          merge-multiple: true
      - run: .ci/dist installers
      - if: github.ref_type == 'tag'
        name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          jq --raw-output .announcement_github_body target/distrib/global-dist-manifest.json >target/notes.md
          rm target/distrib/*-dist-manifest.json
          gh release create "$RELEASE_TAG" --verify-tag --title "Bonduc ${RELEASE_TAG#v}" --notes-file target/notes.md target/distrib/*
