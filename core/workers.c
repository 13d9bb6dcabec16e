#include "core/workers.h"

#include "core/error.h"
#include "support/lock.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>

#define IDLE_LIFE_NS ANYS_SECOND

typedef struct sleeper {
    struct sleeper *next;
    sem_t wake;
} sleeper;

/* While a job waits, at least one worker is *searching*: starting, waking or polling. A searcher
 * that takes a job and leaves others behind calls the next, so threads are added one at a time and
 * a burst of short jobs needs few. */
static struct workers {
    anys_lock lock;
    anys_job_list jobs;
    sleeper *sleepers; /* the latest first, so that the surplus ones expire */
    unsigned alive, searching;
    _Alignas(ANYS_CACHE_LINE) atomic_bool wanted;
    _Alignas(ANYS_CACHE_LINE) atomic_bool starved;
} workers;

static void *work(void *unused);

static int spawn(void) {
    /* The program's signals are not for our threads, but a crash must reach its handlers. */
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < ANYS_COUNT(crashes); i++)
        sigdelset(&blocked, crashes[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, work, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!error)
        pthread_detach(thread);
    return error;
}

/* Sees to it that a worker is searching, then unlocks. Returns an errno if no worker exists. */
static int call_searcher_and_unlock(void) {
    sleeper *woken = NULL;
    int error = 0;
    if (!workers.searching && workers.sleepers) {
        woken = workers.sleepers;
        workers.sleepers = woken->next;
        workers.searching++;
    } else if (!workers.searching) {
        error = spawn();
        workers.alive += !error;
        workers.searching += !error;
    }
    if (error || atomic_load_explicit(&workers.starved, memory_order_relaxed))
        atomic_store(&workers.starved, error && workers.alive);
    /* A busy worker will come round to the job. With none at all, it is the only one listed. */
    if (workers.alive)
        error = 0;
    else
        workers.jobs.first = NULL;
    atomic_store_explicit(&workers.wanted, workers.jobs.first != NULL, memory_order_relaxed);
    anys_lock_release(&workers.lock);
    if (woken)
        sem_post(&woken->wake);
    return error;
}

anys_status anys_workers_start(anys_job *job) {
    anys_lock_acquire(&workers.lock);
    anys_job_list_push(&workers.jobs, job);
    int error = call_searcher_and_unlock();
    if (!error)
        return ANYS_OK;
    return ANYS_FAIL(ANYS_ERROR_OUT_OF_MEMORY, "cannot start a thread: %s", strerror(error));
}

bool anys_workers_wanted(void) {
    return atomic_load_explicit(&workers.wanted, memory_order_relaxed);
}

bool anys_workers_retry(void) {
    if (!atomic_load_explicit(&workers.starved, memory_order_relaxed))
        return false;
    anys_lock_acquire(&workers.lock);
    if (workers.jobs.first) {
        call_searcher_and_unlock();
    } else {
        atomic_store(&workers.starved, false);
        anys_lock_release(&workers.lock);
    }
    return atomic_load(&workers.starved);
}

/* Called locked, and returns locked. False if the worker should end. */
static bool sleep_until_called(sleeper *self) {
    workers.searching--;
    self->next = workers.sleepers;
    workers.sleepers = self;
    anys_lock_release(&workers.lock);

    struct timespec expiry = anys_timespec(anys_now() + IDLE_LIFE_NS);
    bool called = sem_clockwait(&self->wake, CLOCK_MONOTONIC, &expiry) == 0;
    anys_lock_acquire(&workers.lock);
    if (called)
        return true;
    for (sleeper **link = &workers.sleepers; *link; link = &(*link)->next) {
        if (*link == self) {
            *link = self->next;
            return false;
        }
    }
    /* Called at the last moment: the post is on its way, and needs no lock. */
    while (sem_wait(&self->wake))
        continue;
    return true;
}

/* Called locked by a searcher; returns unlocked. NULL if the worker should end. */
static anys_job *search(sleeper *self) {
    /* One poller is enough. */
    if (!workers.jobs.first && workers.searching == 1) {
        anys_lock_release(&workers.lock);
        uint64_t start = anys_now();
        for (uint64_t waited = 0; waited < ANYS_BRIEF_POLL_NS && !anys_workers_wanted();
             waited = anys_now() - start)
            anys_spin(waited);
        anys_lock_acquire(&workers.lock);
    }
    while (!workers.jobs.first) {
        if (!sleep_until_called(self)) {
            workers.alive--;
            anys_lock_release(&workers.lock);
            return NULL;
        }
    }
    anys_job *job = anys_job_list_pop(&workers.jobs);
    workers.searching--;
    if (workers.jobs.first) {
        call_searcher_and_unlock();
    } else {
        atomic_store_explicit(&workers.wanted, false, memory_order_relaxed);
        anys_lock_release(&workers.lock);
    }
    return job;
}

static void *work(void *unused) {
    pthread_setname_np(pthread_self(), "anystream");
    sleeper self;
    sem_init(&self.wake, 0, 0);
    anys_lock_acquire(&workers.lock);
    for (anys_job *job; (job = search(&self));) {
        job->run(job);
        anys_lock_acquire(&workers.lock);
        workers.searching++;
    }
    sem_destroy(&self.wake);
    return unused;
}

void anys_workers_after_fork(void) {
    workers = (struct workers){0};
}
