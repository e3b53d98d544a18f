name: Build and test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    name: Linux
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: scripts/test format headers warnings native install

  vcpkg:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: Windows with MSVC, runner: windows-2022, programs: build/programs/bin/Release}
          - {name: macOS, runner: macos-15, programs: build/programs/bin}
    defaults:
      run:
        shell: bash
    env:
      CMAKE_BUILD_PARALLEL_LEVEL: 3
      CMAKE_TOOLCHAIN_FILE: ${{ github.workspace }}/build/vcpkg/scripts/buildsystems/vcpkg.cmake
      VCPKG_BINARY_SOURCES: clear;files,${{ github.workspace }}/build/vcpkg-cache,readwrite
    steps:
      # The tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      # The runner's own vcpkg may be older than the baseline.
      - name: Get vcpkg at the baseline
        run: |
          git clone https://github.com/microsoft/vcpkg build/vcpkg
          git -C build/vcpkg checkout "$(jq --join-output '."builtin-baseline"' vcpkg.json)"
      - uses: actions/cache@v4
        with:
          path: build/vcpkg-cache
          key: vcpkg-${{ matrix.runner }}-${{ hashFiles('vcpkg.json') }}
      # The other tests read models from Debian's packages.
      - name: Test the core
        env:
          PICKRAY_TEST_SCALE: '0.1'
        run: |
          cmake -S . -B build/core -DVCPKG_MANIFEST_FEATURES=tests -DPICKRAY_BUILD_IO=OFF -DPICKRAY_BUILD_TESTS=ON
          cmake --build build/core --config Release
          ctest --test-dir build/core --build-config Release --output-on-failure --no-tests=error
      - name: Build the programs
        run: |
          cmake -S . -B build/programs -DPICKRAY_REQUIRE_PARTS=ON -DPICKRAY_BUILD_EXAMPLES=ON
          cmake --build build/programs --config Release
      - name: Check the command line
        run: |
          cmake "-DPROGRAM=$GITHUB_WORKSPACE/${{ matrix.programs }}/pickray" "-DSCRATCH=$RUNNER_TEMP/scratch" \
            -P tests/compatibility/release_1_0/command_line.cmake
