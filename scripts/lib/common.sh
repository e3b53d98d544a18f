# shellcheck shell=bash
# What every script starts with. It never changes directory, and writes only to standard error.
set -euo pipefail
shopt -s inherit_errexit 2>/dev/null || true # Not in the bash of macOS.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd -P)
export cache=${XDG_CACHE_HOME:-$HOME/.cache}/pickray

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}
export CMAKE_BUILD_PARALLEL_LEVEL=$jobs

# With paths relative to the checkout, a clone elsewhere finds this one's objects in ccache.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
export CCACHE_SLOPPINESS=pch_defines,time_macros # Or it keeps nothing that uses a precompiled header.

# CI compiles each folder as one file, which is quickest from cold. Elsewhere, editing one file rebuilds one file.
if [[ ${CI:-} == true ]]; then export PICKRAY_UNITY=ON; fi

# shellcheck source=scripts/lib/packages.sh
source "$root/scripts/lib/packages.sh"

say() { printf '%s\n' "$*" >&2; }

die() {
    say "error: $*"
    exit 1
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) || {
        say "$output"
        return 1
    }
}

# lock FILE: waits for other holders, then holds the lock until the calling shell or subshell ends.
lock() {
    mkdir -p "$(dirname "$1")"
    exec 9>"$1"
    if command -v flock >/dev/null && ! flock --nonblock 9; then
        say "Waiting for another script that holds $1"
        flock 9
    fi
}

# Sets `scratch` to a new folder outside the checkout, which goes when the script ends.
make_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
}

# configure PRESET [OPTION...]: sets up build/PRESET with the given options on. An option that an earlier script
# turned on stays on, so that scripts which share a folder never undo one another's work.
configure() (
    local preset=$1 folder=$root/build/$1 option arguments=()
    shift
    lock "$folder.lock"
    for option in "$@"; do
        grep -qsx "$option:BOOL=ON" "$folder/CMakeCache.txt" || arguments+=("-D$option=ON")
    done
    local unity=${PICKRAY_UNITY:-OFF} precompile=OFF
    if [[ $unity == OFF && $preset == release ]]; then precompile=ON; fi
    grep -qsx "CMAKE_UNITY_BUILD:BOOL=$unity" "$folder/CMakeCache.txt" ||
        arguments+=("-DCMAKE_UNITY_BUILD:BOOL=$unity" "-DPICKRAY_PRECOMPILE_HEADERS=$precompile")
    [[ ${#arguments[@]} == 0 && $folder/configured -nt $root/CMakePresets.json ]] && return
    rm -f "$folder/configured"
    unpack_imgui_backends
    quietly cmake -S "$root" --preset "$preset" -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache)" \
        -DPICKRAY_REQUIRE_PARTS=ON ${arguments[@]+"${arguments[@]}"}
    touch "$folder/configured"
)

# build PRESET [TARGET...]: builds the targets, or all of them, and says nothing if they are up to date.
build() (
    local folder=$root/build/$1
    shift
    lock "$folder.lock"
    cmake --build "$folder" --target "${@:-all}" -- -k 0 </dev/null 2>&1 | while IFS= read -r line; do
        [[ $line == *"Re-checking globbed directories"* || $line == "ninja: no work to do." ]] || say "$line"
    done
)
