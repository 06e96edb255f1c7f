# shellcheck shell=bash
# Installing and building, for ./run and .ci/run. Nothing here writes to standard output.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export PYTHONPATH=$root
processors=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$processors}
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$processors}

# A closed or full standard error must not change the outcome.
[[ -e /dev/fd/2 ]] || exec 2>/dev/null
say() { echo "run: $*" >&2 || true; }

# Whether a Debian package, or the program that it supplies, is on this machine.
have() {
  local program=$1
  case $1 in
    ninja-build) program=ninja ;;
    dpkg-dev) program=dpkg-shlibdeps ;;
    default-jdk-headless) program=javac ;;
    chromium-driver) program=chromedriver ;;
    node-typescript) program=tsc ;;
    llvm) program=llvm-symbolizer ;;
  esac
  command -v "$program" >/dev/null && return
  if command -v dpkg-query >/dev/null; then
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
  else
    # Other systems name these differently. CMake reports any that it cannot find.
    [[ $1 == lib* || $1 == *-dev || $1 == universal-ctags ]]
  fi
}

# need PACKAGE...: installs the Debian packages that are missing.
need() {
  local package missing=() as_root=()
  for package in "$@"; do
    have "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  ((EUID == 0)) || as_root=(sudo)
  if ! command -v apt-get >/dev/null || ! command -v "${as_root[0]:-true}" >/dev/null; then
    say "please install what these Debian packages supply: ${missing[*]}"
    exit 2
  fi
  say "installing ${missing[*]}"
  "${as_root[@]}" apt-get -qq update >&2 || say "trying the package lists that are already here"
  if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq --no-remove install --no-install-recommends "${missing[@]}" >&2; then
    say "could not install ${missing[*]}"
    exit 2
  fi
}

# Any will do, except for a preset that names one.
need_compiler() {
  [[ -n ${CXX:-} ]] || command -v c++ >/dev/null || command -v clang++ >/dev/null || need g++
}

need_build_tools() {
  need_compiler
  need cmake ninja-build git python3 universal-ctags libcli11-dev nlohmann-json3-dev libfmt-dev
}

need_test_tools() {
  need_build_tools
  need g++ gdb libgtest-dev libgmock-dev
}

need_clang() { need clang lld llvm libclang-rt-dev; }

# build PRESET [TARGET...]: brings build/PRESET up to date, silently if it already is.
build() (
  local preset=$1 directory=build/$1
  shift
  cd "$root" || exit
  mkdir -p "$directory"
  # Two commands started together must not build in one directory at once.
  exec >&2 9>"$directory/run.lock"
  if command -v flock >/dev/null; then flock 9; fi
  if [[ ! $directory/build.ninja -nt CMakePresets.json ]]; then
    cmake --preset "$preset" --log-level=WARNING || exit
  fi
  # Ninja announces each check of CMake's globs, and a dry run takes that check for work. So the
  # check is made first, and the dry run reads the build file by a path that has no rule.
  local output
  output=$(ninja -C "$directory" build.ninja 2>&1) || { echo "$output" && exit 1; }
  output=$(ninja -C "$directory" -f "$root/$directory/build.ninja" -n "$@" 2>&1) || true
  [[ $output == *"no work to do"* ]] || cmake --build --preset "$preset" -- "$@"
)
