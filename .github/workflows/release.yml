name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    strategy:
      matrix:
        include:
        - {platform: linux_amd64, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl}
        - {platform: linux_arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl}
        - {platform: darwin_amd64, runner: macos-15, target: x86_64-apple-darwin}
        - {platform: darwin_arm64, runner: macos-15, target: aarch64-apple-darwin}
        - {platform: windows_amd64, runner: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe}
        - {platform: windows_arm64, runner: windows-11-arm, target: aarch64-pc-windows-msvc, suffix: .exe}
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      PLATFORM: ${{ matrix.platform }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
    - uses: actions/checkout@v5
    - if: runner.os == 'Linux'
      run: |
        sudo apt-get update && sudo apt-get install -y musl-tools
        echo CC=musl-gcc >> "$GITHUB_ENV"
    - run: |
        rustup toolchain install 1.95 --profile minimal --target "$TARGET"
        cargo +1.95 build --release --locked --target "$TARGET"
        sh krew/package.sh --binary "target/$TARGET/release/kubectl-drift$SUFFIX" --platform "$PLATFORM" dist
    - uses: actions/upload-artifact@v4
      with:
        name: ${{ matrix.platform }}
        path: dist/*.tar.gz
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
    - uses: actions/checkout@v5
    - uses: actions/download-artifact@v5
      with:
        path: dist
        merge-multiple: true
    - env:
        GH_TOKEN: ${{ github.token }}
      run: |
        home="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        sh krew/package.sh --manifest-only --homepage "$home" --base-url "$home/releases/download/$GITHUB_REF_NAME" dist
        grep -F "version: \"$GITHUB_REF_NAME\"" dist/drift.yaml
        gh release create "$GITHUB_REF_NAME" --generate-notes dist/*
