#!/usr/bin/env bash
# The last commit through pip, each time into a clean environment: from git, the sdist and the wheel.
# shellcheck source=tests/packages/common.sh
source "$(dirname "$0")/common.sh"

{
    git clone --quiet "file://$sources" "$scratch/clone" &&
        python3 -m venv "$scratch/tools" &&
        "$scratch/tools/bin/pip" install build==1.6.1 &&
        "$scratch/tools/bin/python" -m build --sdist --outdir "$scratch" "$scratch/clone"
} >&2 || exit

ask() {
    env/bin/python -c "import anystream; print(anystream.$1)"
}

# assert_installs REQUIREMENT: into ./env, with all plugins, and the example builds on it.
assert_installs() {
    python3 -m venv --without-pip env
    "$scratch/tools/bin/pip" --python env/bin/python install --no-cache-dir "$1"
    assert_equal "$(LD_LIBRARY_PATH=$ANYS_TEST_CUDA ask 'Stream("cuda").device')" cuda:0
    assert_equal "$(env/bin/anystream info --json |
        jq -c '[.backends[] | select(.plugin).name] | sort')" '["cuda","hip","ze"]'

    PKG_CONFIG_PATH=$(ask 'get_pkgconfig_dir()')
    export PKG_CONFIG_PATH
    build_hello_shared
    assert_greets ./hello
    build_with_cmake "-Danystream_DIR=$(ask 'get_cmake_dir()')"
    assert_greets build/hello
}

case_pip_installs_from_git() {
    assert_installs "git+file://$sources"
}

case_pip_installs_the_sdist() {
    assert_installs "$scratch"/anystream-*.tar.gz
}

case_pip_installs_the_wheel() {
    "$scratch/tools/bin/pip" wheel --no-cache-dir "$scratch/clone"
    assert_installs ./anystream-*-abi3-*.whl
    assert_example_backend_works env/bin/anystream

    local site=(env/lib/*/site-packages)
    grep -x 'License-Expression: Apache-2.0' "${site[0]}"/anystream-*.dist-info/METADATA
    cmp "$sources/LICENSE" "${site[0]}"/anystream-*.dist-info/licenses/LICENSE
    # scikit-build-core gives CMake only this.
    rm -r build
    build_with_cmake "-DCMAKE_PREFIX_PATH=$PWD/${site[0]}"
}

run_cases
