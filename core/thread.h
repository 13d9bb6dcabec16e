/* What the library keeps for each thread. */
#ifndef ANYS_CORE_THREAD_H
#define ANYS_CORE_THREAD_H

#include <anystream/device.h>

#include <stdbool.h>

#define ANYS_POOL_CACHES 32

typedef struct anys_context anys_context;
typedef struct anys_recording anys_recording;

/* Spare recordings of one pool, which this thread takes and returns without a lock. */
typedef struct anys_pool_cache {
    struct anys_pool *pool;
    anys_recording *first;
    uint32_t count;
} anys_pool_cache;

/* The host function that a thread is running; zero outside one. */
typedef struct anys_calling {
    anys_backend *barred; /* the backend whose driver it must not call */
    const anys_device *device;
    uint64_t stream_id;
} anys_calling;

typedef struct anys_thread {
    struct anys_hazards *hazards; /* NULL until the thread is adopted */
    anys_calling calling;
    uint64_t next_event_id, end_event_id;
    uint64_t position;       /* of its latest record */
    uint64_t errors;         /* how many times its last error has been set */
    uint64_t serial;         /* unique and nonzero once adopted */
    anys_event *spare_event; /* saves a malloc and a free where events are used one at a time */
    struct anys_scope *scopes;
    uint32_t scope_count;
    anys_stream *followed; /* a framework's stream, kept for the next anys_stream_current */
    anys_status (*interrupt_check)(void *user);
    void *interrupt_user;
    bool measuring; /* it is in the timer */
    anys_pool_cache caches[ANYS_POOL_CACHES];
    uint16_t current_device[ANYS_MAX_BACKENDS]; /* for vendors that keep none themselves */
} anys_thread;

extern __attribute__((visibility("hidden"))) _Thread_local anys_thread anys_thread_state;

static inline anys_thread *anys_thread_self(void) {
    anys_thread *self = &anys_thread_state;
    /* Each look-up is a call into the loader, which the compiler would repeat at every use. */
    __asm__("" : "+r"(self));
    return self;
}

anys_status anys_thread_adopt_now(anys_thread *self);

/* Needed before a thread keeps anything that must be cleaned up when it ends. */
static inline anys_status anys_thread_adopt(anys_thread *self) {
    return self->hazards ? ANYS_OK : anys_thread_adopt_now(self);
}

void anys_thread_after_fork(void);

#endif
