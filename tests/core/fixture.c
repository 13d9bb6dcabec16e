#include "tests/core/fixture.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <unistd.h>

/* Silent on success: each of Criterion's assertions costs time and heap. */
void check_status(anys_status expected, anys_status actual, const char *cause, const char *call,
                  int line) {
    if (actual != expected || !strstr(anys_last_error(), cause))
        cr_assert_fail("line %d: %s gave %s \"%s\", not %s \"%s\"", line, call,
                       anys_status_name(actual), anys_last_error(), anys_status_name(expected),
                       cause);
}

void nap(uint64_t ns) {
    struct timespec time = anys_timespec(ns);
    nanosleep(&time, NULL);
}

anys_device *device_named(const char *name) {
    anys_device *device;
    assert_ok(anys_device_get(name, &device));
    return device;
}

anys_stream *new_stream(anys_device *device) {
    anys_stream *stream;
    assert_ok(anys_stream_create(device, NULL, &stream));
    return stream;
}

anys_event *recorded_event(anys_stream *stream, uint32_t flags) {
    anys_event *event;
    assert_ok(anys_event_create(anys_stream_device(stream), flags, &event));
    assert_ok(anys_event_record(event, stream));
    return event;
}

static anys_status wait_at_gate(anys_status status, void *user) {
    gate *blocker = user;
    sem_post(&blocker->reached);
    sem_wait(&blocker->opened);
    return blocker->outcome;
}

void gate_block(gate *blocker, anys_stream *stream) {
    sem_init(&blocker->reached, 0, 0);
    sem_init(&blocker->opened, 0, 0);
    assert_ok(anys_stream_call(stream, wait_at_gate, blocker));
    struct timespec limit = {.tv_sec = time(NULL) + (time_t)(PATIENCE_NS / ANYS_SECOND)};
    cr_assert_eq(sem_timedwait(&blocker->reached, &limit), 0, "the stream never reached the gate");
}

void gate_open(gate *blocker, anys_status outcome) {
    blocker->outcome = outcome;
    sem_post(&blocker->opened);
}

anys_status count_call(anys_status status, void *counter) {
    ++*(atomic_int *)counter;
    return ANYS_OK;
}

void count_notice(anys_status status, void *counter) {
    ++*(atomic_int *)counter;
}

anys_event *manual_event(anys_device *device, uint64_t timeout_ns) {
    anys_event *event;
    assert_ok(anys_event_create_manual(device, timeout_ns, &event));
    return event;
}

size_t heap_now(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

size_t thread_count(void) {
    glob_t tasks;
    cr_assert_eq(glob("/proc/self/task/*", GLOB_NOSORT, NULL, &tasks), 0);
    size_t count = tasks.gl_pathc;
    globfree(&tasks);
    return count;
}

static void *do_nothing(void *unused) {
    return unused;
}

/* TSan adds a thread of its own with the program's first. */
size_t threads_at_rest(void) {
    pthread_t first;
    pthread_create(&first, NULL, do_nothing, NULL);
    pthread_join(first, NULL);
    return thread_count();
}

static char plugin_folder[] = BUILD_FOLDER "/plugins-XXXXXX";
static bool have_plugin_folder;

static const char *copy_plugin(const char *name, const char *file) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/anystream-%s.so", plugin_folder, name);
    int from = open(file, O_RDONLY), to = creat(path, 0755);
    cr_assert_gt(sendfile(to, from, NULL, INT_MAX), 0, "cannot copy %s to %s", file, path);
    close(from);
    close(to);
    return path;
}

static void set_quirks(const char *name, const char *quirks) {
    char variable[64];
    snprintf(variable, sizeof variable, "TOY_%s", name);
    setenv(variable, quirks, 1);
}

const char *add_plugin(const char *name, const char *file) {
    static const char *const vendors[] = {"cuda", "hip", "ze"};
    if (!have_plugin_folder) {
        cr_assert_not_null(mkdtemp(plugin_folder));
        have_plugin_folder = true;
        setenv("ANYS_PLUGIN_PATH", plugin_folder, 1);
        for (size_t i = 0; i < ANYS_COUNT(vendors); i++) {
            set_quirks(vendors[i], "gpu absent");
            copy_plugin(vendors[i], BUILD_FOLDER "/toy.so");
        }
    }
    return copy_plugin(name, file);
}

const char *add_toy(const char *name, const char *quirks) {
    const char *path = add_plugin(name, BUILD_FOLDER "/toy.so");
    set_quirks(name, quirks);
    return path;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    return remove(path);
}

void remove_plugins(void) {
    if (have_plugin_folder)
        nftw(plugin_folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
}
