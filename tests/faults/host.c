/* The product's threads, descriptors and mappings. */
#include "tests/faults/host.h"

#include "support/backoff.h"
#include "tests/faults/inject.h"
#include "tests/faults/ledger.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/timerfd.h>
#include <unistd.h>

#define FAILS(callee) (should_fail(RESOURCE, #callee, "memory") && (errno = ENOMEM))
#define HERE(callee) ((origin){#callee, __builtin_return_address(0)})
#define SLICE_NS (2 * ANYS_MILLISECOND)

static atomic_size_t threads, descriptors;
static atomic_bool hurried;

void host_hurry(void) {
    hurried = true;
}

size_t host_live_threads(void) {
    return threads;
}

size_t host_open_descriptors(void) {
    return descriptors;
}

typedef struct thread_start {
    void *(*run)(void *);
    void *user;
} thread_start;

static void *run_counted(void *given) {
    thread_start start = *(thread_start *)given;
    free(given);
    void *result = start.run(start.user);
    threads--;
    return result;
}

int host_start_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                      void *user) {
    if (should_fail(THREAD_START, "pthread_create", "cannot start a thread"))
        return EAGAIN;
    thread_start *start = malloc(sizeof *start);
    if (!start)
        abort();
    *start = (thread_start){run, user};
    threads++;
    if (pthread_create(thread, attributes, run_counted, start))
        abort();
    return 0;
}

int __wrap_pthread_setspecific(pthread_key_t key, const void *value) {
    return should_fail(RESOURCE, "pthread_setspecific", "thread-specific storage")
               ? ENOMEM
               : pthread_setspecific(key, value);
}

int __wrap_sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *until) {
    uint64_t end = (uint64_t)until->tv_sec * ANYS_SECOND + (uint64_t)until->tv_nsec;
    for (;;) {
        struct timespec slice = anys_timespec(anys_min(end, anys_now() + SLICE_NS));
        int result = sem_clockwait(semaphore, clock, &slice);
        if (result == 0 || errno != ETIMEDOUT || hurried || anys_now() >= end)
            return result;
    }
}

int __wrap_nanosleep(const struct timespec *time, struct timespec *left) {
    struct timespec moment = anys_timespec(50 * ANYS_MICROSECOND);
    return nanosleep(hurried ? &moment : time, left);
}

static int counted(int descriptor) {
    descriptors += descriptor >= 0;
    return descriptor;
}

int __wrap_eventfd(unsigned count, int flags) {
    return FAILS(eventfd) ? -1 : counted(eventfd(count, flags));
}

int __wrap_timerfd_create(int clock, int flags) {
    return FAILS(timerfd_create) ? -1 : counted(timerfd_create(clock, flags));
}

int __wrap_memfd_create(const char *name, unsigned flags) {
    return FAILS(memfd_create) ? -1 : counted(memfd_create(name, flags));
}

int __wrap_open64(const char *path, int flags, mode_t mode) {
    return FAILS(open) ? -1 : counted(open(path, flags, mode));
}

int __wrap_close(int descriptor) {
    descriptors--;
    return close(descriptor);
}

static void *listed(void *handle, origin made) {
    ledger_add(handle, 0, made);
    return handle;
}

FILE *__wrap_fopen64(const char *path, const char *mode) {
    return FAILS(fopen) ? NULL : listed(fopen(path, mode), HERE(fopen));
}

FILE *__wrap_fmemopen(void *buffer, size_t bytes, const char *mode) {
    return FAILS(fmemopen) ? NULL : listed(fmemopen(buffer, bytes, mode), HERE(fmemopen));
}

/* Its buffer is settled only as it is closed, which takes memory too. */
static _Thread_local struct {
    FILE *file;
    char **text;
    origin made;
} growing;

FILE *__wrap_open_memstream(char **text, size_t *bytes) {
    growing.file = FAILS(open_memstream) ? NULL : open_memstream(text, bytes);
    growing.text = text;
    growing.made = HERE(open_memstream);
    return listed(growing.file, growing.made);
}

int __wrap_fclose(FILE *file) {
    ledger_remove(file);
    if (file != growing.file)
        return fclose(file);
    growing.file = NULL;
    int result = fclose(file);
    if (FAILS(fclose)) {
        free(*growing.text);
        *growing.text = NULL;
    }
    listed(*growing.text, growing.made);
    return result;
}

DIR *__wrap_opendir(const char *path) {
    return FAILS(opendir) ? NULL : listed(opendir(path), HERE(opendir));
}

int __wrap_closedir(DIR *listing) {
    ledger_remove(listing);
    return closedir(listing);
}

void *__wrap_mmap64(void *near, size_t bytes, int access, int flags, int descriptor, off_t offset) {
    void *start = FAILS(mmap) ? MAP_FAILED : mmap(near, bytes, access, flags, descriptor, offset);
    return start == MAP_FAILED ? start : listed(start, HERE(mmap));
}

int __wrap_munmap(void *start, size_t bytes) {
    ledger_remove(start);
    return munmap(start, bytes);
}
