/* Deciding which calls fail, and checking what the public call around one makes of that. */
#ifndef ANYS_TESTS_FAULTS_INJECT_H
#define ANYS_TESTS_FAULTS_INJECT_H

#include "tests/faults/point.h"

#define MAX_OUTPUTS 2

/* Of this process's run. */
extern const plan *the_plan;
extern report *the_report;

typedef enum phase {
    RESTING, /* nothing fails */
    OPENING, /* the same for every case */
    IN_CASE
} phase;

void inject_enter(phase next);

/* Call in place of a function that can fail. `words` must be in the last error if this one does. */
bool should_fail(point_kind kind, const char *callee, const char *words);

/* Whether the host has refused the product a thread, and no longer does. */
bool inject_has_starved_threads(void);

/* Notes a broken rule. */
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);

/* A public call in progress. */
typedef struct api_call {
    const char *name;
    struct {
        const void *place;
        size_t bytes;
        uint64_t before;
    } outputs[MAX_OUTPUTS];
    struct api_call *outer;
    const char *refused; /* a callee that keeps failing */
    size_t blows_before, met_count;
    uint64_t met[64]; /* the keys of points */
    char last_error[1024];
} api_call;

void api_call_begin(api_call *call);

/* True if the call has reported an injected failure, and is to be made again. */
bool api_call_end(api_call *call, anys_status status);

#endif
