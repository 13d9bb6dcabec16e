/* A program to trace. Each argument is one step, such as "stream a upload" or "wait a e": a verb
 * from the table below, then letters that name streams and events. Any failure ends it. */
#include "conformance/kernels/kernels.h"
#include "support/clock.h"
#include "support/macros.h"

#include <anystream/anystream.h>

#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define BYTES 4096
#define EXIT_NO_DEVICE 77

/* Every device stays reachable, for the leak checker. */
static struct {
    anys_device *device;
    anys_module *module;
    anys_kernel *kernel;
    char *memory;
} loaded[4], *current = loaded;
static anys_stream *streams[128];
static anys_event *events[128];
static char **next_step;
static int forked;

/* A forked child abandons what the library's threads had, which the leak checker would report. */
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) {
    return forked;
}

static anys_status play(const char *step);

/* In `with`, the step after its verb, [0] is the first letter and [2] the second. */
#define STEP(verb) static anys_status do_##verb(const char *with)
#define STREAM(at) streams[(unsigned char)with[at] % 128]
#define EVENT(at) events[(unsigned char)with[at] % 128]

static const char *text_after_letter(const char *with) {
    return with[1] ? with + 2 : NULL;
}

static anys_status say(const char *name, uint64_t number) {
    printf("%s %" PRIu64 "\n", name, number);
    return fflush(stdout);
}

STEP(device) {
    char path[4096];
    current += current->module != NULL;
    ANYS_TRY(anys_device_get(with, &current->device));
    const char *backend = anys_backend_name(anys_device_backend(current->device));
    const char *folder = strcmp(backend, "cpu") != 0 ? getenv("ANYS_TEST_MODULES") : NULL;
    snprintf(path, sizeof path, "%s/%s.module", folder ? folder : KERNELS_FOLDER, backend);
    ANYS_TRY(anys_module_load_file(current->device, path, &current->module));
    ANYS_TRY(anys_module_kernel(current->module, TEST_KERNEL_EMPTY, &current->kernel));
    return anys_memory_allocate(current->device, ANYS_MEMORY_DEVICE, (size_t)2 * BYTES,
                                (void **)&current->memory);
}

/* The library's first use, with no file of the build needed. */
STEP(open) {
    return anys_device_get(with, &current->device);
}

STEP(stream) {
    anys_stream_options options = {sizeof options, text_after_letter(with)};
    ANYS_TRY(anys_stream_create(current->device, &options, &STREAM(0)));
    return say((char[]){with[0], 0}, anys_stream_id(STREAM(0)));
}

STEP(release) {
    anys_stream_release(STREAM(0));
    return ANYS_OK;
}

STEP(launch) {
    return anys_stream_launch(STREAM(0), current->kernel, &(anys_launch){sizeof(anys_launch)});
}

STEP(copy) {
    return anys_stream_copy(STREAM(0), current->memory + BYTES, current->memory, BYTES);
}

STEP(fill) {
    return anys_stream_fill(STREAM(0), current->memory, "x", 1, BYTES / 2);
}

static anys_status nap(anys_status status, void *unused) {
    say("nap_begins", anys_now());
    usleep(20000);
    return say("nap_ends", anys_now());
}

STEP(nap) {
    return anys_stream_call(STREAM(0), nap, NULL);
}

static anys_status hang(anys_status status, void *unused) {
    say("hanging", 1);
    sleep(300);
    return ANYS_ERROR_TIMEOUT;
}

STEP(hang) {
    return anys_stream_call(STREAM(0), hang, NULL);
}

STEP(begin) {
    return anys_stream_range_begin(STREAM(0), text_after_letter(with));
}

STEP(end) {
    return anys_stream_range_end(STREAM(0));
}

STEP(record) {
    if (!EVENT(0))
        ANYS_TRY(anys_event_create(anys_stream_device(STREAM(2)), 0, &EVENT(0)));
    ANYS_TRY(anys_event_record(EVENT(0), STREAM(2)));
    return say((char[]){with[0], 0}, anys_event_id(EVENT(0)));
}

STEP(gate) {
    ANYS_TRY(anys_event_create_manual(current->device, 300 * ANYS_SECOND, &EVENT(0)));
    return say((char[]){with[0], 0}, anys_event_id(EVENT(0)));
}

STEP(signal) {
    return anys_event_signal(EVENT(0), ANYS_OK);
}

STEP(wait) {
    return anys_stream_wait_event(STREAM(0), EVENT(2));
}

STEP(follow) {
    return anys_stream_wait_stream(STREAM(0), STREAM(2));
}

STEP(sync) {
    return anys_stream_synchronize(STREAM(0));
}

STEP(time_out) {
    anys_status status = anys_stream_synchronize_for(STREAM(0), 20 * ANYS_MILLISECOND);
    return status == ANYS_ERROR_TIMEOUT ? ANYS_OK : anys_fail(ANYS_ERROR_USER, "no timeout");
}

STEP(await) {
    return anys_event_synchronize(EVENT(0));
}

STEP(any) {
    size_t index;
    anys_status outcome;
    return anys_event_wait_any((anys_event *[]){EVENT(0), EVENT(2)}, 2, ANYS_FOREVER, &index,
                               &outcome);
}

STEP(idle) {
    return anys_device_synchronize(current->device);
}

STEP(free) {
    return anys_memory_free(current->device, current->memory);
}

STEP(start) {
    return anys_trace_start(with);
}

STEP(flush) {
    return anys_trace_flush();
}

STEP(stop) {
    return anys_trace_stop();
}

STEP(now) {
    return say(with, anys_now());
}

STEP(pid) {
    return say(with, (uint64_t)getpid());
}

STEP(secure) {
    return say("secure", getauxval(AT_SECURE));
}

STEP(chdir) {
    return chdir(with);
}

STEP(limit) {
    rlim_t bytes = strtoull(with, NULL, 10);
    return setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes});
}

/* Until the test closes standard input. */
STEP(pause) {
    return getchar() == EOF ? ANYS_OK : ANYS_ERROR_USER;
}

STEP(raise) {
    int number = (int)strtol(with, NULL, 10);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(number, SIG_DFL);
    return raise(number);
}

STEP(repeat) {
    char *step;
    for (long times = strtol(with, &step, 10); times; times--)
        ANYS_TRY(play(step + 1));
    return ANYS_OK;
}

/* Prints the step's status instead of failing. */
STEP(try) {
    return say("status", (uint64_t)-play(with));
}

static void *play_on_thread(void *step) {
    say("thread", (uint64_t)gettid());
    return play(step) < 0 ? step : NULL;
}

STEP(thread) {
    pthread_t thread;
    void *failed = NULL;
    pthread_create(&thread, NULL, play_on_thread, (void *)with);
    pthread_join(thread, &failed);
    return failed ? ANYS_ERROR_USER : ANYS_OK;
}

/* The child plays the steps up to "join", where the parent waits for it and goes on. */
STEP(fork) {
    int status = 0;
    pid_t child = fork();
    forked = !child;
    if (forked)
        return ANYS_OK;
    while (strcmp(*next_step++, "join") != 0) {
    }
    return waitpid(child, &status, 0) == child && !status ? say("child", (uint64_t)child)
                                                          : anys_fail(ANYS_ERROR_USER, "the child");
}

STEP(join) {
    exit(EXIT_SUCCESS);
}

/* The remaining steps are played by a new program. */
STEP(exec) {
    return execv("/proc/self/exe", next_step - 1);
}

#define VERB(verb) \
    { #verb, do_##verb }

static anys_status play(const char *step) {
    static const struct {
        const char *name;
        anys_status (*run)(const char *with);
    } verbs[] = {
        VERB(device), VERB(open),   VERB(stream), VERB(release), VERB(launch), VERB(copy),
        VERB(fill),   VERB(nap),    VERB(hang),   VERB(begin),   VERB(end),    VERB(record),
        VERB(gate),   VERB(signal), VERB(wait),   VERB(follow),  VERB(sync),   VERB(time_out),
        VERB(await),  VERB(any),    VERB(idle),   VERB(free),    VERB(start),  VERB(flush),
        VERB(stop),   VERB(now),    VERB(pid),    VERB(secure),  VERB(chdir),  VERB(limit),
        VERB(pause),  VERB(raise),  VERB(repeat), VERB(try),     VERB(thread), VERB(fork),
        VERB(join),   VERB(exec),
    };
    size_t length = strcspn(step, " ");
    for (size_t i = 0; i < ANYS_COUNT(verbs); i++)
        if (strncmp(step, verbs[i].name, length) == 0 && !verbs[i].name[length])
            return verbs[i].run(step + length + (step[length] == ' '));
    return anys_fail(ANYS_ERROR_USER, "no such verb");
}

int main(int argc, char **argv) {
    for (next_step = argv + 1; *next_step;) {
        const char *step = *next_step++;
        anys_status status = play(step);
        if (status < 0) {
            fprintf(stderr, "\"%s\" failed: %s\n", step, anys_last_error());
            return status == ANYS_ERROR_NO_DEVICE ? EXIT_NO_DEVICE : EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
