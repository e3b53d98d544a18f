# shellcheck shell=bash disable=SC2154
# Building and testing the npm package in js/. Source it after common.sh.

# Vite, which the tests and the live page use, needs 20.19.
need_node() {
    if ! command -v node >/dev/null || ! command -v npm >/dev/null; then need nodejs npm; fi
    local found
    found=$(node --version)
    printf '%s\n' v20.19.0 "$found" | sort --version-sort --check=quiet ||
        die "Node.js $found is too old: put version 20.19 or later, from https://nodejs.org/en/download, first on PATH"
}

# Writes build/wasm/pickray.wasm.
build_wasm() {
    need "${wasm_packages[@]}"
    configure wasm
    build wasm pickray_wasm
}

# Writes js/dist, and installs js/node_modules. PICKRAY_WASM may name a module that is built already.
build_js() (
    need_node
    need clang-19 zopfli
    [[ ${PICKRAY_WASM:-} ]] || build_wasm
    lock "$root/build/js.lock"
    cd "$root/js" || return
    if [[ ! -L node_modules ]] && ! cmp --silent package-lock.json node_modules/.installed-lock.json; then
        quietly npm ci --no-audit --no-fund
        cp package-lock.json node_modules/.installed-lock.json
    fi
    rm -rf dist
    quietly npm run build
)

# run_node_tests FILE...: also prints the line that scripts/test adds up. Fails if no case ran.
run_node_tests() (
    local report status=0
    report=$(mktemp)
    trap 'rm -f "$report"' EXIT
    node --test --test-concurrency "$jobs" --test-reporter spec --test-reporter-destination stdout \
        --test-reporter tap --test-reporter-destination "$report" "$@" || status=$?
    awk '/^# [a-z]+ [0-9]+$/ { count[$2] = $3 }
         END {
             printf "Test cases: %d passed, %d failed, %d skipped\n", count["pass"], count["fail"] + count["cancelled"],
                 count["skipped"] + count["todo"]
             exit count["tests"] == 0
         }' "$report" && return "$status"
)
