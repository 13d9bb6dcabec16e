#!/usr/bin/env bash
# What scripts/abi makes of each kind of change, in a copy of the headers.
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
sources=$(realpath "$(dirname "$0")/../..")

mkdir -p "$scratch/original/tests"
cp -r "$sources"/{include,scripts} "$scratch/original"
cp -r "$sources/tests/abi" "$scratch/original/tests"
"$scratch/original/scripts/abi" --update >&2 || exit

# change HEADER SED_SCRIPT...
change() {
    local script header=include/anystream/$1
    rm -rf ./*
    cp -r "$scratch"/original/* .
    for script in "${@:2}"; do
        cp "$header" before
        sed -i "$script" "$header"
        ! cmp --silent before "$header" || fail "$script changes nothing in $1"
    done
}

passes() {
    change "$@"
    assert_exits 0 scripts/abi
}

# breaks WORD_IN_THE_REPORT HEADER SED_SCRIPT...
breaks() {
    change "${@:2}"
    assert_exits 1 scripts/abi
    assert_contains "$(<err)" 'breaks the ABI'
    assert_contains "$(<out)" "$1"
}

new_slot='s/^} anys_backend_vtable;/void (*later)(void); &/'

case_the_headers_keep_the_checked_in_baseline() {
    "$sources/scripts/abi"
}

case_the_baseline_names_no_folder() {
    assert_equal "$(grep -hE "='[^']*/" {"$sources","$scratch/original"}/tests/abi/baseline.xml)" ''
}

case_new_names_pass() {
    passes base.h 's/^#define ANYS_FOREVER/typedef struct anys_new { int a; } anys_new;\n&/' \
        's/^#define ANYS_FOREVER/ANYS_API void anys_new_use(anys_new *);\n&/' \
        's/^#define ANYS_FOREVER/#define ANYS_MAX_NEW 1\nenum { ANYS_NEW };\n&/'
}

case_a_new_version_passes() {
    passes base.h 's/^#define ANYS_VERSION_MINOR .*/&0 + 1/'
}

case_sized_structs_grow_at_the_end() {
    passes backend.h "$new_slot" 's/^} anys_backend_host;/void *later; &/'
    passes cpu_kernel.h 's/^} anys_cpu_block;/int later; &/'
    passes stream.h 's/^} anys_stream_options;/int later; &/'
}

case_a_removed_function_breaks() {
    breaks anys_version base.h '/anys_version(/d'
}

case_a_changed_signature_breaks() {
    breaks anys_event_query event.h 's/anys_event_query(anys_event \*event/&, int more/'
    breaks anys_event_flags event.h 's/uint32_t anys_event_flags/uint64_t anys_event_flags/'
    breaks anys_event_elapsed_time event.h 's/double \*milliseconds/float *milliseconds/'
    breaks anys_stream_call stream.h 's/(\*call)(anys_status status, /(*call)(/'
}

case_a_changed_constant_breaks() {
    breaks ANYS_ERROR_TIMEOUT status.h 's/ANYS_ERROR_TIMEOUT = /&100 * /'
    breaks ANYS_ERROR_TIMEOUT status.h '/ANYS_ERROR_TIMEOUT = /d'
    breaks ANYS_MAX_ARGUMENTS kernel.h 's/define ANYS_MAX_ARGUMENTS /&2 * /'
    breaks ANYS_MAX_MODULE_BYTES kernel.h 's/define ANYS_MAX_MODULE_BYTES /&4 * /'
}

case_a_moved_slot_breaks() {
    breaks stream_query backend.h 's/anys_status (\*stream_query)/void *early; &/'
    breaks event_share backend.h 's/\*event_share)/*swap)/; s/\*event_open)/*event_share)/' \
        's/\*swap)/*event_open)/'
}

case_a_removed_slot_breaks() {
    breaks jobs_waiting backend.h '/(\*jobs_waiting)/d'
}

case_a_new_slot_hides_no_other_change() {
    breaks hold_open backend.h "$new_slot" 's/(\*hold_open)(/&int more, /'
    breaks jobs_waiting backend.h 's/bool (\*jobs_waiting)/long (*jobs_waiting)/' \
        's/^} anys_backend_host;/void *later; &/'
}

case_a_changed_kernel_block_breaks() {
    breaks anys_cpu_block cpu_kernel.h 's/uint32_t index\[3\]/uint64_t index[3]/'
    breaks anys_cpu_kernel cpu_kernel.h 's/typedef void anys_cpu_kernel(/&int more, /'
}

case_a_struct_without_a_size_cannot_grow() {
    breaks anys_job backend.h 's/^} anys_job;/void *later; &/'
    breaks anys_host_call backend.h 's/words\[3\]/words[4]/'
}

run_cases
