name: Desktop app

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  desktop:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            display: xvfb-run --auto-servernum
            packed: dist/linux-unpacked/a2a-loupe-desktop
          - os: macos-15
            packed: dist/mac-arm64/A2A Loupe.app/Contents/MacOS/A2A Loupe
          - os: windows-2025
            packed: dist/win-unpacked/A2A Loupe.exe
    name: ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          # The oldest version that the project supports.
          node-version: "20.19"
          cache: npm

      - name: Install and build
        run: npm run build
      - name: Download Electron
        run: node node_modules/electron/install.js
      - name: Let Chromium's sandbox use user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      - name: Build the installers
        run: npx electron-builder --publish never "-c.extraMetadata.homepage=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Smoke test on real Electron, from the checkout and packed
        run: ${{ matrix.display }} npx playwright test electron.spec.ts --workers=1
        env:
          A2A_LOUPE_PACKED: ${{ matrix.packed }}

      - uses: actions/upload-artifact@v5
        with:
          name: installers-${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/*.deb
            dist/*.tar.gz
            dist/*.dmg
            dist/*.exe
