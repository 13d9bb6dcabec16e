/* late_load LIBRARY: loads the library as an interpreter would, with a thread already running, and
 * closes it while that thread still needs its destructor. */
#include <anystream/anystream.h>

#include <dlfcn.h>
#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (fputs(#condition "\n", stderr), exit(1)))
#define CALL(function, ...) \
    (__extension__(__typeof__(function) *) dlsym(library, #function))(__VA_ARGS__)

static void *library;
static pthread_barrier_t loaded;

static size_t thread_count(void) {
    glob_t tasks;
    REQUIRE(glob("/proc/self/task/*", 0, NULL, &tasks) == 0);
    size_t count = tasks.gl_pathc;
    globfree(&tasks);
    return count;
}

static void *use_and_close(void *unused) {
    anys_device *cpu;
    anys_stream *stream;
    char copy = 0;
    pthread_barrier_wait(&loaded);
    REQUIRE(CALL(anys_device_get, "cpu", &cpu) == ANYS_OK);
    REQUIRE(CALL(anys_stream_create, cpu, NULL, &stream) == ANYS_OK);
    REQUIRE(thread_count() == 2);
    REQUIRE(CALL(anys_stream_enter, stream) == ANYS_OK);
    REQUIRE(CALL(anys_stream_copy, stream, &copy, "x", 1) == ANYS_OK);
    REQUIRE(CALL(anys_stream_synchronize, stream) == ANYS_OK && copy == 'x');
    REQUIRE(dlclose(library) == 0);
    return unused;
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    pthread_t early;
    pthread_barrier_init(&loaded, NULL, 2);
    pthread_create(&early, NULL, use_and_close, NULL);
    library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    REQUIRE(library);
    REQUIRE(thread_count() == 2);
    pthread_barrier_wait(&loaded);
    pthread_join(early, NULL);
    return 0;
}
