# shellcheck shell=bash disable=SC2154
# Building the Python package. Source it after common.sh.

# use_python_tools [REQUIREMENTS_FILE...]: puts first on PATH an environment with the test tools, and with these.
# shellcheck disable=SC2120
use_python_tools() {
    need python3-dev python3-venv
    local environment file
    environment=$cache/python-$(python3 -c 'import sys; print(sys.implementation.cache_tag)')
    (
        lock "$environment.lock"
        "$environment/bin/python" -m pip --version &>/dev/null || quietly python3 -m venv --clear "$environment"
        for file in "$root/python/requirements-test.txt" "$@"; do
            cmp --silent "$file" "$environment/${file##*/}" && continue
            say "Installing the Python packages of ${file#"$root"/}"
            quietly "$environment/bin/python" -m pip install --no-compile --requirement "$file"
            cp "$file" "$environment"
        done
    )
    export PATH=$environment/bin:$PATH
}

# install_wheel FOLDER: builds the wheel in build/packages, and installs it alone there.
# It links the release build's libraries, so that they are compiled once.
install_wheel() (
    need "${program_packages[@]}"
    configure release
    build release pickray pickray_io
    lock "$root/build/python.lock"
    quietly cmake --install "$root/build/release" --component development --prefix "$root/build/python-prefix"
    rm -f "$root"/build/packages/pickray-*.whl
    CMAKE_CXX_COMPILER_LAUNCHER=$(command -v ccache || true) quietly python -m pip wheel "$root" --no-deps \
        --no-build-isolation --wheel-dir "$root/build/packages" --config-settings build-dir=build/python \
        --config-settings cmake.source-dir=python --config-settings cmake.define.PICKRAY_STRICT=ON \
        --config-settings cmake.define.pickray_ROOT="$root/build/python-prefix"
    quietly python -m pip install --no-deps --no-index --upgrade --target "$1" "$root"/build/packages/pickray-*.whl
)
