name: Desktop builds

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # Linux builds run on the glibc that they were built with, and on any newer one.
        os: [ubuntu-22.04, windows-latest, macos-latest]
        kind: [light, full, cuda]
        exclude:
          - { os: macos-latest, kind: cuda }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      QT_QPA_PLATFORM: offscreen
      KIND: ${{ matrix.kind == 'light' && 'light' || 'full' }}
      FOLDER: ${{ matrix.kind == 'light' && 'AsterView' || 'AsterView-full' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y libdbus-1-3 libegl1 libfontconfig1 libgl1 libxcb-cursor0 \
            libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0
      - name: Install torch
        if: matrix.kind != 'light'
        run: >-
          pip install --no-cache-dir torch --index-url
          https://download.pytorch.org/whl/${{ matrix.kind == 'cuda' && 'cu130' || 'cpu' }}
      - name: Install AsterView
        run: pip install ".[build${{ matrix.kind != 'light' && ',train' || '' }}]"
      - name: Build
        run: pyinstaller --noconfirm asterview.spec -- "$KIND"
      - name: Pack, keeping permissions and links
        run: tar -czf asterview.tar.gz -C dist "$FOLDER${{ runner.os == 'macOS' && '.app' || '' }}"
      - name: Unpack what will be shipped, and remove the rest
        run: |
          rm -rf build dist
          mkdir unpacked
          tar -xzf asterview.tar.gz -C unpacked
      - name: Self-test
        working-directory: unpacked/${{ env.FOLDER }}${{ runner.os == 'macOS' && '.app/Contents/MacOS' || '' }}
        run: |
          ./asterview --self-test
          if [ "$RUNNER_OS" != Linux ]; then ./asterview-gui --self-test; fi
        timeout-minutes: 20
      - name: Check the bundle
        if: runner.os == 'macOS'
        working-directory: unpacked/${{ env.FOLDER }}.app
        run: |
          codesign --verify --deep --strict .
          property() { /usr/libexec/PlistBuddy -c "Print :$1" Contents/Info.plist; }
          test "$(property CFBundleExecutable)" = asterview-gui
          test "$(property NSHighResolutionCapable)" = true
          test "$(property CFBundleDocumentTypes:0:CFBundleTypeExtensions:0)" = asterview
      - uses: actions/upload-artifact@v4
        with:
          name: asterview-${{ runner.os }}-${{ matrix.kind }}
          path: asterview.tar.gz
