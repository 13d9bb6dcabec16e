#include "backends/ze/exit.h"

#include "backends/ze/guard.h"

#include <stdlib.h>
#include <unistd.h>

static xpu_guard driver_in_use;
static atomic_bool skipped;
static pid_t owner;
static void (*last_words)(void);

static void stop_background(void) {
    /* A forked child inherits the count of readers, but none of their threads. */
    if (getpid() != owner)
        return;
    xpu_guard_write(&driver_in_use);
    last_words();
}

void xpu_watch_exit(void (*farewell)(void)) {
    last_words = farewell;
    owner = getpid();
    atexit(stop_background);
}

bool xpu_exiting(void) {
    return atomic_load(&driver_in_use.writing);
}

anys_status xpu_too_late(void) {
    return ANYS_HOST_FAIL(ANYS_ERROR_DRIVER,
                          "the process is exiting, and streams no longer wait for the host");
}

void xpu_exit_note_skip(void) {
    atomic_store(&skipped, true);
}

anys_status xpu_exit_check(anys_status queried) {
    return atomic_load(&skipped) ? xpu_too_late() : queried;
}

bool xpu_background_begin(void) {
    return xpu_guard_try_read(&driver_in_use);
}

void xpu_background_end(void) {
    xpu_guard_end_read(&driver_in_use);
}
