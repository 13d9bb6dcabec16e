#!/usr/bin/env bash
# install.sh BUILD PREFIX BINDIR LIBDIR [PLUGIN...]: what `meson install` gives, after it is moved.
# shellcheck source=tests/packages/common.sh
source "$(dirname "$0")/common.sh"
tree=$scratch/moved
bin=$tree/$3 lib=$tree/$4 plugins=("${@:5}")
read -ra cxx <<<"${CXX:-c++}"

meson install -C "$1" --no-rebuild --quiet --destdir "$scratch/staged" >&2 || exit
mv "$scratch/staged$2" "$tree" || exit
export PKG_CONFIG_PATH=$lib/pkgconfig
read -ra cflags < <(pkg-config --cflags anystream)
plugin_folder=$(pkg-config --variable plugindir anystream)
loadables=("$lib/libanystream.so")
for plugin in "${plugins[@]}"; do
    loadables+=("$plugin_folder/anystream-$plugin.so")
done

defined_symbols() {
    nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort -u
}

case_the_readme_shows_the_example() {
    # shellcheck disable=SC2016 # Markdown's backquotes
    sed -n '/^```c$/,/^```$/{/^```$/q;/^```c$/!p}' "$sources/README.md" >shown.c
    diff shown.c "$sources/examples/hello.c"
}

case_the_example_links_through_pkg_config() {
    build_hello_shared
    assert_greets ./hello
    assert_contains "$(ldd hello)" "libanystream.so.0 => $tree/"
}

# It looks for plugins in the prefix, which this tree has left.
case_the_example_links_statically() {
    # shellcheck disable=SC2119 # its options are optional
    build_hello_static
    ANYS_PLUGIN_PATH=$plugin_folder assert_greets ./hello
}

case_the_example_links_through_cmake() {
    build_with_cmake "-Danystream_DIR=$lib/cmake/anystream"
    assert_greets build/hello
    assert_static build/hello-static
    [[ $(<build/plugin-folder) -ef $plugin_folder ]]
    ANYS_PLUGIN_PATH=$(<build/plugin-folder) assert_greets build/hello-static
}

# As /lib is on most systems.
case_cmake_finds_the_headers_through_a_linked_folder() {
    ln -s "$lib" lib
    build_with_cmake "-DCMAKE_PREFIX_PATH=$PWD"
    assert_greets build/hello
}

# assert_cmake_finds 1|0 REQUEST...
assert_cmake_finds() {
    local request
    for request in "${@:2}"; do
        printf '%s\n' 'cmake_minimum_required(VERSION 3.19)' 'project(asks NONE)' \
            "find_package(anystream $request QUIET)" \
            "message(\"$request: \${anystream_FOUND}\")" >CMakeLists.txt
        assert_exits 0 cmake -B build -G Ninja "-Danystream_DIR=$lib/cmake/anystream"
        assert_equal "$(<err)" "$request: $1"
    done
}

case_cmake_checks_the_version() {
    local version
    version=$(pkg-config --modversion anystream)
    assert_cmake_finds 1 '' 0 0.0.1 "$version" "$version EXACT" "0...$version" '0...<9'
    assert_cmake_finds 0 0.999 1 '0.0.1 EXACT' "0...<$version" 0...0.0.1 1...2
}

case_the_command_finds_the_moved_library_and_plugins() {
    assert_contains "$(ldd "$bin/anystream" | grep libanystream)" "$tree/"
    "$bin/anystream" info --json >info.json
    for plugin in "${plugins[@]}"; do
        jq ".backends[] | select(.name == \"$plugin\")" info.json >backend.json
        [[ $(jq -r .plugin backend.json) -ef $plugin_folder/anystream-$plugin.so ]]
        [[ $(jq -r .error.status backend.json) != ANYS_ERROR_BAD_PLUGIN ]]
    done
}

case_the_moved_command_finds_its_test_kernels() {
    assert_exits 0 "$bin/anystream" check cpu --only module/
    assert_contains "$(tail -1 out)" ' 0 failed, 0 skipped'
    [[ -f $plugin_folder/kernels/cuda.module ]]
}

case_the_example_backend_installs_from_outside_and_passes_the_check() {
    assert_example_backend_works "$bin/anystream"
}

case_versions_agree() {
    assert_equal "$("$bin/anystream" --version)" "anystream $(pkg-config --modversion anystream)"
}

case_the_library_exports_exactly_its_headers_functions() {
    "${cc[@]}" -E -P "${cflags[@]}" -include anystream/anystream.h -x c /dev/null |
        tr '\n' ' ' | grep -oP 'visibility\("default"\)\)\)[^(]*\K\banys_\w+' | sort -u >declared
    defined_symbols --dynamic "$lib/libanystream.so" | diff declared -
}

case_the_static_library_defines_only_anys_names() {
    defined_symbols "$lib/libanystream.a" >symbols
    grep -qx anys_device_get symbols
    assert_equal "$(grep -v '^anys_' symbols)" ''
}

case_a_plugin_exports_one_function() {
    ((${#plugins[@]})) || skip 'no plugin was built'
    for file in "${loadables[@]:1}"; do
        assert_equal "$(defined_symbols --dynamic "$file")" anys_backend_entry
    done
}

case_only_libc_is_linked_and_nothing_unloads() {
    for file in "${loadables[@]}"; do
        readelf --dynamic "$file" >dynamic
        assert_contains "$(<dynamic)" NODELETE
        assert_equal "$(grep NEEDED dynamic | grep -vE '\[(lib(c|dl|pthread)\.so|ld)')" ''
        # A late dlopen can find no room left for static thread-local storage.
        [[ $(<dynamic) != *STATIC_TLS* ]] || fail "$file needs static TLS"
    done
}

case_each_header_compiles_alone_as_c_and_cxx() {
    for header in "$sources"/include/anystream/*; do
        printf '#include <anystream/%s>\n' "${header##*/}"{,} >"${header##*/}.c"
    done
    "${cc[@]}" -std=c11 "${strict[@]}" "${cflags[@]}" -fsyntax-only ./*.h.c
    for standard in c++11 c++17 c++20; do
        "${cxx[@]}" "-std=$standard" "${strict[@]}" -Wshadow -Wconversion -Wold-style-cast \
            -fno-exceptions -fno-rtti "${cflags[@]}" -fsyntax-only -x c++ ./*.c
    done
}

case_loading_late_works_and_starts_no_thread() {
    "${cc[@]}" "${strict[@]}" "${cflags[@]}" "$sources/tests/packages/late_load.c" -pthread -ldl -o late
    ANYS_DEVICE=cpu ./late "$lib/libanystream.so.0"
}

run_cases
