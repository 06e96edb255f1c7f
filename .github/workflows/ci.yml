name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The checks are listed in .ci/run. Each other job runs the tests in one cell of ./run matrix.
  check:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # Docker's default profile forbids 'setarch -R', which the sanitizers rely on.
      options: --security-opt seccomp=unconfined
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        cell: [checks,
               gcc-debug, gcc-release, gcc-tsan, gcc-asan,
               clang-debug, clang-release, clang-tsan, clang-asan,
               clang19-debug, clang19-release, clang19-tsan, clang19-asan,
               gcc-newest, clang-newest, clang19-libcxx, gcc-hardened, gcc-valgrind,
               gcc-aarch64, gcc-i686, clang-portable, systems, weak]
    env:
      CELL: ${{ matrix.cell }}
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates bzip2
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - if: matrix.cell == 'checks' || matrix.cell == 'systems' || endsWith(matrix.cell, '-newest')
        uses: mamba-org/setup-micromamba@v2  # the real JDKs, zig and the newest tools come from conda-forge
      - if: matrix.cell == 'checks'
        run: .ci/run
      - if: matrix.cell != 'checks'
        run: ./run matrix "$CELL"
      - if: always() && matrix.cell != 'checks'
        run: cat build/matrix/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: always() && matrix.cell != 'checks'
        uses: actions/upload-artifact@v4
        with:
          name: ${{ env.CELL }}
          path: build/matrix
