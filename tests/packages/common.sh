# shellcheck shell=bash
# Building and running the README's example as a user would. $ANYS_TEST_CUDA is the folder of the
# CUDA stand-in, or empty if there is no CUDA plugin to find.
# shellcheck source=tests/support/tap.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/tap.sh"
sources=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
read -ra cc <<<"${CC:-cc}"
strict=(-Wall -Wextra -pedantic -Werror)
unset LD_LIBRARY_PATH PKG_CONFIG_PATH CMAKE_PREFIX_PATH PYTHONPATH ANYS_DEVICE ANYS_PLUGIN_PATH

# assert_greets PROGRAM: on the CPU, and on a GPU, which takes a plugin.
assert_greets() {
    ANYS_DEVICE=cpu assert_exits 0 "$1"
    assert_equal "$(<out)" 'hello from cpu:0'
    [[ $ANYS_TEST_CUDA ]] || return 0
    LD_LIBRARY_PATH=$ANYS_TEST_CUDA assert_exits 0 "$1"
    assert_equal "$(<out)" 'hello from cuda:0'
}

assert_static() {
    [[ $(ldd "$1") != *libanystream* ]] || fail "$1 needs the shared library"
}

# build_hello LINK_OPTION...: makes ./hello, with the headers that pkg-config finds.
build_hello() {
    local cflags
    read -ra cflags < <(pkg-config --cflags anystream)
    "${cc[@]}" -std=c11 "${strict[@]}" "${cflags[@]}" "$sources/examples/hello.c" "$@" -o hello
}

build_hello_shared() {
    local libs
    read -ra libs < <(pkg-config --libs anystream)
    build_hello "${libs[@]}" "-Wl,-rpath,$(pkg-config --variable libdir anystream)"
}

# build_hello_static [LINK_OPTION...]
build_hello_static() {
    local libs
    read -ra libs < <(pkg-config --static --libs anystream)
    build_hello -l:libanystream.a -Wl,--as-needed "${libs[@]}" "$@"
    assert_static hello
}

# copy_project NAME: a project of this folder, with the example, as ./NAME.
copy_project() {
    cp -r "$sources/tests/packages/$1" .
    cp "$sources/examples/hello.c" "$1"
}

# build_with_cmake OPTION...: makes build/hello, and build/hello-static if it can.
build_with_cmake() {
    copy_project cmake
    cmake -S cmake -B build -G Ninja -Werror=dev "$@"
    cmake --build build
}

# assert_example_backend_works COMMAND: builds it against what pkg-config finds.
assert_example_backend_works() {
    cp -r "$sources/examples/backend" .
    meson setup --werror backend/build backend
    meson install -C backend/build
    assert_exits 0 "$1" check threads
    rm "$(pkg-config --variable plugindir anystream)/anystream-threads.so"
}
