# shellcheck shell=bash disable=SC2034,SC2154
# The Debian and Ubuntu packages that each job needs, and their installation. Part of common.sh.

build_packages=(cmake ninja-build)
loader_header_packages=(libstb-dev nlohmann-json3-dev libfast-float-dev libutfcpp-dev)
loader_packages=("${loader_header_packages[@]}" libassimp-dev libdraco-dev libmeshoptimizer-dev libpugixml-dev
    libwebp-dev zlib1g-dev)
program_packages=("${build_packages[@]}" g++ "${loader_packages[@]}" libcli11-dev libimgui-dev libglfw3-dev libgl-dev
    libfontconfig-dev)
opengl_packages=(libgl1 libgl1-mesa-dri)
model_packages=(assimp-testmodels glmark2-data)
test_packages=("${program_packages[@]}" libgtest-dev libgmock-dev libglm-dev libopengl-dev libegl-dev libegl-mesa0
    "${opengl_packages[@]}" "${model_packages[@]}")
bench_packages=("${program_packages[@]}" libbenchmark-dev libembree-dev libcgal-demo "${model_packages[@]}")

cross_packages=("${build_packages[@]}" googletest libglm-dev)
aarch64_packages=("${cross_packages[@]}" g++-aarch64-linux-gnu)
windows_packages=("${cross_packages[@]}" g++-mingw-w64-x86-64-posix "${loader_header_packages[@]}" libcli11-dev
    libz-mingw-w64-dev dpkg-dev)
# Debian has no MinGW builds of these, so scripts/lib/cross-libraries builds their sources.
windows_source_packages=(libassimp-dev libdraco-dev libimgui-dev libmeshoptimizer-dev libminizip-dev libpugixml-dev
    libwebp-dev)

clang_packages=(clang libclang-rt-dev lld llvm)
display_packages=(xvfb xauth xdotool "${opengl_packages[@]}")
wine_packages=(wine wine64)
wasm_packages=("${build_packages[@]}" clang-19 lld-19 wasi-libc libc++-19-dev-wasm32 libc++abi-19-dev-wasm32
    libclang-rt-19-dev-wasm32 binaryen)

# From conda-forge, by scripts/lib/conda-tools. docs/compatibility.md names these versions.
newest_packages=(gxx=16 clangxx=23 libcxx-devel=22 assimp=6 imgui=1.92 cli11 draco fast_float fontconfig glfw glm
    libegl-devel libgl-devel libopengl-devel libwebp-base meshoptimizer nlohmann_json pugixml utfcpp zlib actionlint)

is_debian() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

# need PACKAGE...: installs those that are missing. Without apt, lists them and hopes for their equivalents.
need() {
    if ! is_debian; then
        say "This needs your system's equivalents of these Debian packages: $(printf '%s\n' "$@" | sort -u | xargs)"
        return
    fi
    local installed missing sudo=()
    installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    missing=$(printf '%s\n' "$@" | sort -u | grep -vxFf <(sed -n 's/^installed //p' <<<"$installed") | xargs || true)
    [[ $missing ]] || return 0

    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "there is no sudo; as root, run: apt-get install $missing"
        sudo=(sudo)
    fi
    say "Installing missing packages: $missing"
    # One unreachable source fails the update, though the packages may well come from another.
    quietly "${sudo[@]}" apt-get update || true
    # shellcheck disable=SC2086 # One word a package.
    quietly "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        --no-remove -o DPkg::Lock::Timeout=300 $missing || die "could not install: $missing"
}

# Debian files Dear ImGui's back ends as documentation, which slim container images do not unpack.
unpack_imgui_backends() (
    local backends=usr/share/doc/libimgui-dev/examples/backends
    [[ -f /usr/share/doc/libimgui-dev/copyright ]] || return 0
    [[ ! -f /$backends/imgui_impl_glfw.cpp && ! -d $root/build/imgui-backends ]] || return 0
    make_scratch
    cd "$scratch" || return
    quietly apt-get download libimgui-dev || die "could not download libimgui-dev; run apt-get update first"
    dpkg-deb --extract libimgui-dev_*.deb .
    mkdir -p "$root/build"
    mv "$backends" "$root/build/imgui-backends"
)
