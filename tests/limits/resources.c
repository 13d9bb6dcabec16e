/* The largest module and launch, and a process that has run out of descriptors. */
#include "tests/core/fixture.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define ANSWER_MODULE BUILD_FOLDER "/answer-1.so"

static anys_device *cpu;
static anys_stream *stream;
static anys_module *module;
static anys_kernel *kernel;

static void set_up(void) {
    cpu = device_named("cpu");
    stream = new_stream(cpu);
    assert_ok(anys_module_load_file(cpu, ANSWER_MODULE, &module));
    assert_ok(anys_module_kernel(module, "answer", &kernel));
}

static void tear_down(void) {
    assert_ok(anys_module_unload(module));
    anys_stream_release(stream);
}

TestSuite(resources, .init = set_up, .fini = tear_down);

/* The kernel writes through its first argument, and the last takes up the rest of `bytes`. */
static anys_status launch(uint32_t count, size_t bytes, uint32_t shared_bytes) {
    static char filler[ANYS_MAX_ARGUMENT_BYTES];
    int answer = 0, *pointer = &answer;
    const void *arguments[ANYS_MAX_ARGUMENTS + 1] = {&pointer};
    size_t sizes[ANYS_MAX_ARGUMENTS + 1] = {sizeof pointer};
    for (uint32_t i = 1; i < count; i++) {
        arguments[i] = filler;
        sizes[i] = i < count - 1 ? 1 : bytes - sizeof pointer - (count - 2);
    }
    anys_launch shape = {sizeof shape, .shared_bytes = shared_bytes, .argument_count = count,
                         .arguments = arguments, .argument_sizes = sizes};
    anys_status status = anys_stream_launch(stream, kernel, &shape);
    assert_ok(anys_stream_synchronize(stream));
    cr_assert_eq(answer, status == ANYS_OK);
    return status;
}

Test(resources, arguments) {
    assert_ok(launch(ANYS_MAX_ARGUMENTS, ANYS_MAX_ARGUMENT_BYTES, 0));
    assert_fails(ANYS_ERROR_INVALID_ARGUMENT, "limit of 1024",
                 launch(ANYS_MAX_ARGUMENTS + 1, ANYS_MAX_ARGUMENT_BYTES, 0));
    assert_fails(ANYS_ERROR_INVALID_ARGUMENT, "limit of 32764",
                 launch(ANYS_MAX_ARGUMENTS, ANYS_MAX_ARGUMENT_BYTES + 1, 0));
}

Test(resources, shared_memory) {
    assert_ok(launch(1, 0, ANYS_MAX_CPU_SHARED_BYTES));
    assert_fails(ANYS_ERROR_INVALID_ARGUMENT, "limit of 16777216",
                 launch(1, 0, ANYS_MAX_CPU_SHARED_BYTES + 1));
}

/* No machine has the memory to read it first. */
Test(resources, a_huge_module_file_is_refused_unread) {
    char path[64];
    int file = memfd_create("huge", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    cr_assert_eq(ftruncate(file, (off_t)1 << 50), 0);
    anys_module *huge;
    assert_fails(ANYS_ERROR_INVALID_ARGUMENT, "the limit is 2147483648",
                 anys_module_load_file(cpu, path, &huge));
    close(file);
}

Test(resources, what_takes_a_descriptor_is_refused_without_one) {
    static char image[1 << 20];
    FILE *file = fopen(ANSWER_MODULE, "rb");
    size_t bytes = fread(image, 1, sizeof image, file);
    fclose(file);
    anys_port *port;
    anys_event *shared;
    anys_module *second;

    struct rlimit usual;
    getrlimit(RLIMIT_NOFILE, &usual);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max});
    assert_fails(ANYS_ERROR_OUT_OF_MEMORY, "Too many open files", anys_port_create(&port));
    assert_fails(ANYS_ERROR_OUT_OF_MEMORY, "Too many open files",
                 anys_event_create(cpu, ANYS_EVENT_INTERPROCESS, &shared));
    assert_fails(ANYS_ERROR_OUT_OF_MEMORY, "Too many open files",
                 anys_module_load(cpu, image, bytes, &second));
    setrlimit(RLIMIT_NOFILE, &usual);

    assert_ok(anys_port_create(&port));
    assert_ok(anys_event_create(cpu, ANYS_EVENT_INTERPROCESS, &shared));
    assert_ok(anys_module_load(cpu, image, bytes, &second));
    anys_port_release(port);
    anys_event_release(shared);
    assert_ok(anys_module_unload(second));
}
