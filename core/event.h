/* An event is one atomic word: a pointer to its latest recording, with tags in the low bits. */
#ifndef ANYS_CORE_EVENT_H
#define ANYS_CORE_EVENT_H

#include "core/hazard.h"
#include "core/process.h"
#include "core/recording.h"

enum {
    ANYS_TAG_COMPLETE = 1, /* seen complete without failure, or never recorded */
    ANYS_TAG_RECORDED = 2,
    ANYS_TAG_PINNED = 4,
    ANYS_TAG_CONTESTED = 8, /* a second thread has recorded it */
    ANYS_TAGS = 15
};
_Static_assert(_Alignof(anys_recording) > ANYS_TAGS, "a pointer must leave room for the tags");

struct anys_event {
    _Atomic uintptr_t word;
    uint64_t id;
    anys_refs refs;
    uint16_t device_slot;
    uint8_t flags;
    _Atomic uint8_t
        first_recorder; /* the number of that thread's hazards, or 0 if it is too large */
};

static inline anys_recording *anys_word_recording(uintptr_t word) {
    return (anys_recording *)(word & ~(uintptr_t)ANYS_TAGS);
}

static inline anys_device *anys_event_owner(const anys_event *event) {
    return event ? anys_device_slots[event->device_slot] : NULL;
}

#define ANYS_REPORT_EVENT(event, status) ANYS_REPORT(anys_event_owner(event), (status))

static inline anys_status anys_event_admit(const anys_event *event) {
    ANYS_REQUIRE(event);
    return event->id > anys_event_ids.inherited ? ANYS_OK : ANYS_FAIL_INHERITED("event");
}

/* The fast path of queries and waits. False for anything that anys_event_admit would refuse. */
static inline bool anys_event_known_complete(const anys_event *event) {
    return event && atomic_load_explicit(&event->word, memory_order_acquire) & ANYS_TAG_COMPLETE &&
           event->id > anys_event_ids.inherited;
}

/* Reads the word, and keeps its recording alive while the event lives and the slot is not used
 * again. The thread must be adopted. */
static inline uintptr_t anys_event_protect(anys_event *event, const anys_thread *self, int slot) {
    _Atomic(anys_recording *) *name = &self->hazards->slots[slot];
    for (;;) {
        uintptr_t word = atomic_load(&event->word);
        if (anys_word_recording(word) == atomic_load_explicit(name, memory_order_relaxed))
            return word;
        atomic_store(name, anys_word_recording(word));
    }
}

/* Opens the fast path, unless the event has moved on from `word`, whose recording is kept alive. */
static inline void anys_event_set_complete(anys_event *event, uintptr_t word) {
    if (!(word & (ANYS_TAG_PINNED | ANYS_TAG_COMPLETE)))
        atomic_compare_exchange_strong(&event->word, &word, word | ANYS_TAG_COMPLETE);
}

/* anys_event_synchronize_for, leaving the last error alone. */
anys_status anys_event_await(anys_event *event, uint64_t timeout_ns);

/* A reference to the current recording, for watching it. One never recorded gives a complete
 * recording that has no pool. */
anys_status anys_event_keep_recording(anys_event *event, anys_recording **recording);

/* What only manual and interprocess events need. */
typedef struct anys_large_event {
    anys_event event;
    struct anys_deadline *deadline;
    struct anys_share *share;
} anys_large_event;

static inline anys_large_event *anys_event_extra(anys_event *event) {
    return (anys_large_event *)event;
}

/* A large event with nothing behind it yet, whatever its flags. */
anys_status anys_event_allocate(anys_device *device, uint32_t flags, anys_event **event);

/* Pins a new event to the native event of `owner`, and takes over that reference. */
anys_status anys_event_pin_new(anys_event *event, anys_recording *owner, uintptr_t tags);

/* Hands a new event out, or releases it if `status` is a failure. Returns `status`. */
anys_status anys_event_finish(anys_event *created, anys_status status, anys_event **event);

#endif
