/* The example backend, with the fault that $FAULT names. */
#define anys_backend_entry sound_entry
#include "examples/backend/threads.c" // NOLINT(bugprone-suspicious-include)
#undef anys_backend_entry

#include <signal.h>
#include <unistd.h>

static bool is_fault(const char *name) {
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

static void exit_badly(void) {
    _exit(3);
}

static anys_status faulty_open(anys_backend_driver_info *driver) {
    while (is_fault("open_hangs"))
        pause();
    if (is_fault("exit_fails"))
        atexit(exit_badly);
    return open_driver(driver);
}

static anys_status faulty_fill(void *context, void *stream, void *to, const void *pattern,
                               size_t pattern_bytes, size_t bytes) {
    while (is_fault("fill_hangs"))
        pause();
    if (is_fault("fill_crashes"))
        raise(SIGKILL);
    if (is_fault("fill_exits"))
        _exit(0);
    return stream_fill(context, stream, to, is_fault("fill_is_wrong") ? &(uint32_t){0} : pattern,
                       pattern_bytes, bytes);
}

ANYS_API const anys_backend_vtable *anys_backend_entry(uint32_t abi,
                                                       const anys_backend_host *core) {
    static anys_backend_vtable vtable;
    vtable = *sound_entry(abi, core);
    vtable.name = "faulty";
    vtable.open = faulty_open;
    vtable.stream_fill = faulty_fill;
    return &vtable;
}
