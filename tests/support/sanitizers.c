/* Linked into every Criterion program, so that a sanitizer's report fails a test however it is run.
 *
 * Criterion ignores the exit status of a test's process once the test has ended, which is when the
 * sanitizers would set it. So they stop at their first report, and with a signal. */
#include <stdlib.h>

const char *__asan_default_options(void);
const char *__tsan_default_options(void);
const char *__ubsan_default_options(void);

const char *__asan_default_options(void) {
    return "abort_on_error=1";
}

const char *__tsan_default_options(void) {
    return "halt_on_error=1:abort_on_error=1:atexit_sleep_ms=0";
}

const char *__ubsan_default_options(void) {
    return "halt_on_error=1:abort_on_error=1:print_stacktrace=1";
}

#if defined(UNDER_THREAD_SANITIZER) && defined(__x86_64__)
/* Criterion's sandbox maps its memory at 0x200000000000 + (rand_r() << 24), nearly all of which
 * ThreadSanitizer reserves. These numbers land from 0x551000000000, which it leaves to programs. */
int rand_r(unsigned *seed) {
    static _Atomic int calls;
    return 0x351000 + calls++ % 0x1000;
}
#endif
