name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    # The bundle runs on systems as new as the one that built it.
    container: python:3.11-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run
      - name: Install the .deb and run its self-test
        run: |
          apt-get install -y ./dist/*.deb
          cd /
          xvfb-run --auto-servernum roadjury selftest
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist/*
          if-no-files-found: error

  windows-tests:
    runs-on: windows-2022
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install -r requirements/dev.txt
      - run: python -m pytest -n auto -q

  windows-installer:
    runs-on: windows-2022
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: choco install nsis --yes --no-progress
      - run: python -m pip install -r requirements/run.txt -c requirements/dev.txt pyinstaller
      - run: python -m PyInstaller --noconfirm --workpath build/windows/work --distpath build/windows packaging/roadjury.spec
      - name: Make the installer
        run: |
          $version = python -c "import resources; print(resources.__version__)"
          New-Item -ItemType Directory dist
          & "${env:ProgramFiles(x86)}\NSIS\makensis.exe" "-DVERSION=$version" "-DBUILD=$PWD\build\windows" `
            "-DOUT=$PWD\dist\RoadJury-$version-setup.exe" packaging\windows\installer.nsi
      - name: Install, self-test and uninstall
        run: |
          $folder = "$env:LOCALAPPDATA\Programs\RoadJury"
          Start-Process (Get-Item dist\*-setup.exe) /S -Wait
          Set-Location $env:RUNNER_TEMP
          & "$folder\roadjury.exe" selftest
          if ($LASTEXITCODE) { throw "The self-test failed" }
          if ((Start-Process "$folder\roadjury-window.exe" selftest -Wait -PassThru).ExitCode) { throw "It failed without a console" }
          Start-Process "$folder\uninstall.exe" /S -Wait
          if (Test-Path $folder) { throw "The uninstaller left files" }
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/*
          if-no-files-found: error

  # This job has never been run.
  macos:
    runs-on: macos-14
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install -r requirements/dev.txt
      - run: python -m pytest -n auto -q
      - name: Build the app where only its own dependencies are installed
        run: |
          python -m venv build/macos/python
          build/macos/python/bin/pip install -r requirements/run.txt -c requirements/dev.txt pyinstaller
          build/macos/python/bin/python -m PyInstaller --noconfirm --workpath build/macos/work --distpath build/macos packaging/roadjury.spec
      - name: Pack the app, unpack it elsewhere and run its self-test
        run: |
          mkdir dist
          ditto -c -k --keepParent build/macos/RoadJury.app dist/RoadJury-macos.zip
          ditto -x -k dist/RoadJury-macos.zip "$RUNNER_TEMP"
          cd "$RUNNER_TEMP"
          RoadJury.app/Contents/MacOS/roadjury selftest
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/*
          if-no-files-found: error
