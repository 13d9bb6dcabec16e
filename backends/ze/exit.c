#include "backends/ze/exit.h"

#include "backends/ze/guard.h"

#include <stdlib.h>
#include <unistd.h>

static xpu_guard driver_in_use;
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
    return atomic_load_explicit(&driver_in_use.writing, memory_order_relaxed);
}

bool xpu_background_begin(void) {
    return xpu_guard_try_read(&driver_in_use);
}

void xpu_background_end(void) {
    xpu_guard_end_read(&driver_in_use);
}
