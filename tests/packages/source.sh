#!/usr/bin/env bash
# source.sh [MESON_OPTION...]: the last commit as a tarball and as a Meson subproject. The options
# are those that the CUDA plugin needs to be built.
# shellcheck source=tests/packages/common.sh
source "$(dirname "$0")/common.sh"
options=("$@")

# The tarball is made from a clone, because `meson dist` refuses uncommitted changes.
unpack_tarball() {
    if [[ ! -e $scratch/dist/meson-dist ]]; then
        git clone --quiet "file://$sources" "$scratch/clone"
        meson setup -Dauto_features=disabled "$scratch/dist" "$scratch/clone"
        meson dist -C "$scratch/dist" --no-tests --formats gztar
    fi
    tar --extract --strip-components 1 --file "$scratch"/dist/meson-dist/anystream-*.tar.gz \
        --one-top-level=source
    [[ -f source/LICENSE && ! -e source/.git ]]
}

case_the_tarball_installs_and_serves_every_way_of_linking() {
    unpack_tarball
    meson setup --werror --prefix "$PWD/prefix" --libdir lib "${options[@]}" source/build source
    meson install -C source/build
    rm -r source
    export PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig
    build_hello_shared
    assert_greets ./hello
    build_hello_static
    assert_greets ./hello
    # A shared object with the library inside must not be unloaded either.
    build_hello_static -shared -fPIC
    assert_contains "$(readelf --dynamic hello)" NODELETE
    build_with_cmake "-DCMAKE_PREFIX_PATH=$PWD/prefix"
    assert_greets build/hello
    assert_greets build/hello-static
}

case_the_tarball_passes_its_tests_with_clang_and_every_plugin_off() {
    unpack_tarball
    CC=clang CXX=clang++ meson setup --werror --buildtype debug -Dtests=true -Dexamples=true \
        -D{cuda,hip,ze}=disabled build source
    meson test -C build --print-errorlogs install command cxx
    assert_equal "$(find build/backends -name 'anystream-*')" ''
    ninja -C build examples/hello
    assert_exits 0 build/examples/hello
    assert_equal "$(<out)" 'hello from cpu:0'
    ANYS_DEVICE=cuda assert_exits 1 build/examples/hello
    assert_contains "$(<err)" 'the plugin is missing'
}

option_values() {
    meson introspect --buildoptions "$1" |
        jq -r '.[] | select(.name | test("^(anystream)?:") | not) | "\(.name)=\(.value)"' | sort
}

case_a_subproject_runs_built_and_installed_and_leaves_its_parent_alone() {
    copy_project parent
    mkdir parent/subprojects
    printf '%s\n' '[wrap-git]' "url = file://$sources" 'revision = HEAD' '[provide]' \
        'dependency_names = anystream' >parent/subprojects/anystream.wrap
    local settings=(--werror --prefix "$PWD/prefix" --libdir lib)
    meson setup "${settings[@]}" --force-fallback-for anystream "${options[@]/#-D/-Danystream:}" \
        build parent | tee log
    ninja -C build hello hello-static
    assert_greets build/hello
    assert_static build/hello-static
    ANYS_PLUGIN_PATH=$(sed -n 's/.*plugin_build_dir is //p' log) assert_greets build/hello-static

    mkdir alone
    echo "project('parent', 'c')" >alone/meson.build
    meson setup "${settings[@]}" --force-fallback-for anystream alone/build alone
    diff <(option_values alone/build) <(option_values build)
    assert_equal "$(meson introspect --tests build)" '[]'

    meson install -C build
    assert_contains "$(<log)" "plugindir is $PWD/prefix/lib/anystream-1"
    assert_equal "$(find prefix ! -type d ! -name 'hello*' ! -name 'libanystream.so*' \
        ! -name 'anystream-*.so')" ''
    rm -r build
    assert_greets prefix/bin/hello
    assert_greets prefix/bin/hello-static
}

run_cases
