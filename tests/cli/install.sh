#!/usr/bin/env bash
# install.sh BUILD PREFIX BINDIR LIBDIR [PLUGIN...]: what `meson install` gives, after it is moved.
# shellcheck source=tests/cli/tap.sh
source "$(dirname "$0")/tap.sh"
sources=$(realpath "$(dirname "$0")/../..")
tree=$scratch/moved
bin=$tree/$3 lib=$tree/$4 plugins=("${@:5}")
read -ra cc <<<"${CC:-cc}"
read -ra cxx <<<"${CXX:-c++}"
strict=(-Wall -Wextra -pedantic -Werror)

meson install -C "$1" --no-rebuild --quiet --destdir "$scratch/staged" >&2 || exit
mv "$scratch/staged$2" "$tree" || exit
export PKG_CONFIG_PATH=$lib/pkgconfig ANYS_DEVICE=cpu
unset LD_LIBRARY_PATH
read -ra cflags < <(pkg-config --cflags anystream)
plugin_folder=$(pkg-config --variable plugindir anystream)
loadables=("$lib/libanystream.so")
for plugin in "${plugins[@]}"; do
    loadables+=("$plugin_folder/anystream-$plugin.so")
done

# build_and_run_hello SOURCE LINK_OPTION...
build_and_run_hello() {
    "${cc[@]}" -std=c11 "${strict[@]}" "${cflags[@]}" "$@" -o hello
    ./hello >out
    assert_equal "$(<out)" 'hello from cpu:0'
}

defined_symbols() {
    nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort -u
}

case_the_readme_shows_the_example() {
    # shellcheck disable=SC2016 # Markdown's backquotes
    sed -n '/^```c$/,/^```$/{/^```$/q;/^```c$/!p}' "$sources/README.md" >shown.c
    diff shown.c "$sources/examples/hello.c"
}

case_the_example_links_through_pkg_config() {
    read -ra libs < <(pkg-config --libs anystream)
    build_and_run_hello "$sources/examples/hello.c" "${libs[@]}" "-Wl,-rpath,$lib"
    assert_contains "$(ldd hello)" "$lib/libanystream.so.0"
}

case_the_example_links_statically() {
    read -ra libs < <(pkg-config --static --libs anystream)
    build_and_run_hello "$sources/examples/hello.c" "${libs[@]/-lanystream/-l:libanystream.a}"
    [[ $(ldd hello) != *libanystream* ]]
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

case_the_example_backend_builds_outside_and_passes_the_check() {
    cp -r "$sources/examples/backend" .
    meson setup --werror build backend
    meson compile -C build
    ANYS_PLUGIN_PATH=$PWD/build assert_exits 0 "$bin/anystream" check threads
    assert_contains "$(<out)" "$PWD/build/anystream-threads.so"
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

case_each_header_compiles_alone_as_c11_and_cxx17() {
    for header in "$sources"/include/anystream/*.h; do
        printf '#include <anystream/%s>\n' "${header##*/}"{,} >twice.c
        "${cc[@]}" -std=c11 "${strict[@]}" "${cflags[@]}" -fsyntax-only twice.c
        "${cxx[@]}" -std=c++17 "${strict[@]}" "${cflags[@]}" -fsyntax-only -x c++ twice.c
    done
}

case_loading_late_works_and_starts_no_thread() {
    "${cc[@]}" "${strict[@]}" "${cflags[@]}" "$sources/tests/cli/late_load.c" -pthread -ldl -o late
    ./late "$lib/libanystream.so.0"
}

run_cases
