#!/usr/bin/env bash
# usage: check.sh SWEEP
# The sweep must pass the sound plugin, and name each defect of planted.c.
set -u
sweep=$1
failed=0

# expect DEFECT STATUS WORDS
expect() {
    local printed status=0
    printed=$(PLANTED=$1 "$sweep" --cases stream/ids_are_never_reused \
        --points 'malloc < create_with_defect *' cuda:1) || status=$?
    if ((status != $2)) || [[ $printed != *"$3"* ]]; then
        printf '%s: expected exit status %s and "%s", but got %s:\n%s\n' "$@" "$status" "$printed"
        failed=1
    fi
}

expect none 0 $'\n0 runs failed'
expect lost_block 1 'it leaks a result of calloc in create_with_defect'
expect lost_stream 1 'it leaks a result of cuStreamCreateWithPriority'
expect swallowed 1 'the call gave ANYS_OK, and did not report malloc'
expect wrong_status 1 'gave ANYS_ERROR_DRIVER'
expect wrong_cause 1 'it failed'
expect unusable 1 'the case fails'
exit "$failed"
