# shellcheck shell=bash
# What the stages of scripts/test share. They run in the checkout's root.
# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
cd "$root" || exit

# source_files PATTERN...: the project's own files with such a name, committed or not.
source_files() {
    local pattern names=()
    for pattern in "$@"; do names+=(-o -name "$pattern"); done
    find . \( -path ./build -o -path ./.git -o -path ./.cache -o -name node_modules -o -path ./js/dist \
        -o -path ./js/src/generated \) -prune -o -type f \( "${names[@]:1}" \) -printf '%P\n' | sort
}

# in_parallel COMMAND...: runs the command once for each line of the input, and fails if any run does.
in_parallel() { xargs --delimiter '\n' --max-args 1 --max-procs "$jobs" "$@"; }

# expect WHAT WANTED FOUND
expect() { [[ $3 == "$2" ]] || die "$1: wanted '$2', found '$3'"; }

# Reads GoogleTest's output and prints the line that scripts/test adds up. Fails if no case ran.
count_cases() {
    awk '/^\[==========\] .* ran/ { ran += $2 }
         /^\[  PASSED  \] [0-9]+ test/ { passed += $4 }
         /^\[  SKIPPED \] [0-9]+ test/ { skipped += $4 }
         END {
             printf "Test cases: %d passed, %d failed, %d skipped\n", passed, ran - passed - skipped, skipped
             exit ran == 0
         }'
}

# run_tests PRESET [CTEST_ARGUMENT...]: runs CTest in build/PRESET, inside the command in `wrapper` if there is one.
wrapper=()
run_tests() {
    local folder=build/$1 status=0
    shift
    local log=$folder/Testing/Temporary/LastTest.log
    rm -f "$log"
    "${wrapper[@]}" ctest --test-dir "$folder" --parallel "$jobs" --output-on-failure --no-tests=error "$@" || status=$?
    count_cases <"$log" && return "$status"
}

# Sanitizers older than LLVM 18 crash at random under the wider address randomisation of recent kernels.
# Some containers do not allow turning it off.
wrap_for_sanitizers() {
    if setarch --addr-no-randomize true 2>/dev/null; then wrapper=(setarch --addr-no-randomize); fi
}

build_programs() {
    need "${program_packages[@]}"
    configure release
    build release pickray_cli pickray_view
}

# build_for_windows TARGET...
build_for_windows() {
    need "${model_packages[@]}"
    scripts/lib/cross-libraries mingw
    configure windows PICKRAY_BUILD_TESTS PICKRAY_STRICT
    build windows "$@"
}

# install_moved PRESET PREFIX: installs somewhere else and moves the result, to show up any absolute path in it.
install_moved() {
    quietly cmake --install "build/$1" --prefix "$2.first"
    mv "$2.first" "$2"
}

# build_outside FOLDER [CMAKE_ARGUMENT...]: builds a copy of tests/packaging/outside in a new folder.
build_outside() {
    local folder=$1
    shift
    cp -r tests/packaging/outside "$folder"
    quietly cmake -S "$folder" -B "$folder/build" -G Ninja -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache)" "$@"
    CCACHE_BASEDIR=$folder quietly cmake --build "$folder/build"
}

# compile_with_pkg_config PREFIX PACKAGE SOURCE PROGRAM
compile_with_pkg_config() {
    local folder flags compiler=(g++ -std=c++20)
    if [[ $3 == *.c ]]; then compiler=(gcc -std=c99); fi
    folder=$(dirname "$(find "$1" -name "$2.pc")")
    flags=$(PKG_CONFIG_PATH=$folder pkg-config --cflags --libs "$2")
    # shellcheck disable=SC2086 # One word a flag.
    "${compiler[@]}" "$3" -o "$4" $flags -Wl,-rpath,"$folder/.."
}

# check_installed_program COMMAND...: has a pickray program pick the one triangle of a file, outside the checkout.
check_installed_program() (
    make_scratch
    cp tests/packaging/outside/triangle.obj "$scratch"
    cd "$scratch" || return
    answer=$("$@" pick triangle.obj --eye 0,0,0 --target 0,0,-1 --size 100x100 --at 50,50 --json)
    [[ $answer == *'"object":"triangle"'* ]] || die "$* answered: $answer"
)
