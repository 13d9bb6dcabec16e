/* A trace has a bounded backlog. Past it the program goes on, and the file says what was lost. */
#include "tests/core/fixture.h"

#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Several times what the backlog holds. */
#define FILLS 100000

static atomic_bool disk_stuck, writer_stuck;

ssize_t pwrite(int file, const void *text, size_t bytes, off_t offset) {
    for (; atomic_load(&disk_stuck); nap(ANYS_MILLISECOND))
        atomic_store(&writer_stuck, true);
    return syscall(SYS_pwrite64, file, text, bytes, offset);
}

static size_t lines_with(const char *path, const char *words) {
    FILE *file = fopen(path, "r");
    size_t count = 0;
    for (char line[1024]; fgets(line, sizeof line, file);)
        count += strstr(line, words) != NULL;
    fclose(file);
    return count;
}

static void fill(anys_stream *stream, int times) {
    static char byte;
    for (int i = 0; i < times; i++)
        assert_ok(anys_stream_fill(stream, &byte, "x", 1, 1));
    assert_ok(anys_stream_synchronize(stream));
}

Test(stuck_disk, loses_records_but_neither_work_nor_the_rest_of_the_trace) {
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", memfd_create("trace", 0));
    anys_stream *stream = new_stream(device_named("cpu"));
    assert_ok(anys_trace_start(path));

    atomic_store(&disk_stuck, true);
    assert_ok(anys_stream_range_begin(stream, "cut short"));
    assert_eventually(atomic_load(&writer_stuck));
    fill(stream, FILLS);
    assert_ok(anys_stream_range_end(stream));
    assert_fails(ANYS_ERROR_TIMEOUT, "stuck", anys_trace_flush());

    atomic_store(&disk_stuck, false);
    assert_eventually(anys_trace_flush() == ANYS_OK);
    assert_ok(anys_stream_range_begin(stream, "afterwards"));
    fill(stream, 1);
    assert_ok(anys_stream_range_end(stream));
    assert_ok(anys_stream_synchronize(stream));
    assert_eventually(anys_trace_flush() == ANYS_OK);

    cr_expect_gt(lines_with(path, "lost records"), 0);
    cr_expect_gt(lines_with(path, "afterwards"), 0);
    cr_expect_eq(lines_with(path, "\"ph\":\"B\""), lines_with(path, "\"ph\":\"E\""));
    anys_stream_release(stream);
}
