/* The objects of a soak, and the kinds of work that its threads do on them.
 *
 * Any thread may be in a free, which waits for the device and blocks other threads in a GPU's
 * driver. So no work holds a GPU's stream until its own thread goes on. */
#ifndef ANYS_TESTS_SOAK_H
#define ANYS_TESTS_SOAK_H

#include "tests/support/steps.h"

enum {
    SHARED = 4, /* of each kind of shared object */
    WORDS = 256 /* in a buffer */
};

/* Numbered host functions on one stream, with an event that is recorded again after each. */
typedef struct counter {
    anys_stream *stream;
    anys_event *event;
    pthread_mutex_t recording; /* readers do not take it */
    _Atomic uint64_t recorded, done;
} counter;

/* What all threads use at once. It lasts for the whole run, unless it says otherwise. */
typedef struct commons {
    anys_device *device, *cpu;
    uint64_t capabilities;
    anys_stream *streams[SHARED]; /* the first is the default stream */
    anys_stream *signaller;       /* on the CPU; it waits for nothing */
    anys_port *port;
    anys_module *module;
    anys_kernel *add; /* NULL without test kernels */
    counter counters[SHARED];
    anys_event *contended[SHARED]; /* these, and the events of odd counters, last for a round */
} commons;

/* One thread's, for a round. */
typedef struct worker {
    commons *shared;
    program model; /* its random numbers serve all the work */
    anys_stream *streams[2];
    anys_stream *on_cpu; /* of the device instead, if that cannot wait for the CPU */
    uint32_t *device_words[2], *host_words;
} worker;

static inline size_t pick(worker *self, size_t count) {
    return choose(&self->model, count);
}

static inline bool can(const commons *shared, uint64_t capability) {
    return shared->capabilities & capability;
}

/* waits.c */

/* A stream of the device: the worker's own, or a shared one. */
anys_stream *any_stream(worker *self);
/* These choose among the ways to do it. */
void await_event(worker *self, anys_event *event);
void await_stream(worker *self, anys_stream *stream);
/* Has `next` wait for the work on `stream`, and returns it. */
anys_stream *hand_over(worker *self, anys_stream *stream, anys_stream *next);

/* data.c */
void relay_words(worker *self);
void use_passing_memory(worker *self);
void use_passing_module(worker *self);
void use_passing_stream(worker *self);
void measure_a_fill(worker *self);

/* events.c */
void advance_counter(worker *self);
void read_counter(worker *self);
void contend_for_event(worker *self);
void export_event(worker *self);
void share_event(worker *self);

/* observing.c */
void observe_relay(worker *self);
void trace_relay(worker *self);
void dump_held_stream(worker *self);

#endif
