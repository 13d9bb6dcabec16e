#include "tests/faults/inject.h"

#include "support/clock.h"
#include "support/macros.h"
#include "tests/faults/product.h"

#include <execinfo.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* For failures that no call reports. */
#define A_WHILE_NS (20 * ANYS_MILLISECOND)

const plan *the_plan;
report *the_report;

static _Atomic phase current_phase;
static _Thread_local api_call *innermost;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the report, and what follows */
static _Atomic uint64_t failing_until;                   /* 0 until the target is met */
static atomic_size_t blow_count;                         /* all of them, also past MAX_BLOWS */
static atomic_bool thread_refused;
static struct {
    const api_call *call;
    const char *words;
    size_t latest; /* its last number among all blows */
} struck[MAX_BLOWS];

void inject_enter(phase next) {
    current_phase = next;
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&lock);
    if (!the_report->complaint[0])
        vsnprintf(the_report->complaint, sizeof the_report->complaint, format, arguments);
    pthread_mutex_unlock(&lock);
    va_end(arguments);
}

static uint64_t mix(uint64_t key, uint64_t more) {
    key = (key ^ more) * 0x9e3779b97f4a7c15U;
    return key ^ key >> 29;
}

static bool was_met_in(api_call *call, uint64_t key) {
    for (size_t i = 0; i < call->met_count; i++)
        if (call->met[i] == key)
            return true;
    if (call->met_count < ANYS_COUNT(call->met))
        call->met[call->met_count++] = key;
    return false;
}

/* A loop within a call gives two points, since only a later round has earlier ones to undo. */
static point locate(point_kind kind, const char *callee) {
    point here = {.kind = kind, .callee = callee, .caller = innermost ? innermost->name : NULL};
    here.key = mix(mix(1, (uintptr_t)callee), (uintptr_t)here.caller);
    void *frames[2 * MAX_FRAMES], **frame = frames;
    void **end = frames + backtrace(frames, ANYS_COUNT(frames));
    while (frame < end && !in_product(*frame))
        frame++;
    for (; frame < end && in_product(*frame) && here.depth < MAX_FRAMES; frame++)
        here.key = mix(here.key, (uintptr_t)(here.frames[here.depth++] = *frame));
    if (the_plan->thorough && current_phase == IN_CASE) {
        here.key = mix(here.key, the_plan->case_index);
        for (; frame < end && in_program(*frame); frame++)
            here.key = mix(here.key, (uintptr_t)*frame);
    }
    here.key += innermost && was_met_in(innermost, here.key);
    return here;
}

static void list_point(const point *met) {
    static uint64_t keys[2 * MAX_POINTS];
    size_t slot = met->key % ANYS_COUNT(keys);
    while (keys[slot] && keys[slot] != met->key)
        slot = (slot + 1) % ANYS_COUNT(keys);
    if (!keys[slot] && the_report->point_count < MAX_POINTS) {
        keys[slot] = met->key;
        the_report->points[the_report->point_count++] = *met;
    }
}

/* False if there is no room to keep track of it. */
static bool strike(const point *place, const char *words) {
    size_t i = 0;
    while (i < the_report->blow_count &&
           (the_report->blows[i].place.key != place->key || struck[i].call != innermost))
        i++;
    if (i == MAX_BLOWS)
        return false;
    the_report->blow_count += i == the_report->blow_count;
    the_report->blows[i] = (blow){*place};
    struck[i].call = innermost;
    struck[i].words = words;
    struck[i].latest = ++blow_count;
    thread_refused |= place->kind == THREAD_START;
    return true;
}

static bool is_failing(void) {
    return anys_now() < failing_until;
}

bool should_fail(point_kind kind, const char *callee, const char *words) {
    product_note_thread();
    if (current_phase == RESTING)
        return false;
    const point *target = the_plan->target;
    bool follows = kind < VENDOR_CALL ? failing_until && is_failing()
                                      : innermost && innermost->refused == callee;
    if (target && !follows && (failing_until || callee != target->callee))
        return false;
    point here = locate(kind, callee);
    pthread_mutex_lock(&lock);
    bool first = target && !failing_until && here.key == target->key;
    if (!target)
        list_point(&here);
    if (first)
        failing_until = the_plan->way == FOR_A_WHILE ? anys_now() + A_WHILE_NS : 1;
    if (first && kind == EVENT_QUERY && the_plan->way == NO_MEMORY && innermost)
        innermost->refused = callee;
    bool fails = (first || follows) && strike(&here, words);
    pthread_mutex_unlock(&lock);
    return fails;
}

bool inject_has_starved_threads(void) {
    return thread_refused && !is_failing();
}

void api_call_begin(api_call *call) {
    product_note_thread();
    call->outer = innermost;
    innermost = call;
    call->blows_before = blow_count;
    call->met_count = 0;
    call->refused = NULL;
    for (size_t i = 0; i < MAX_OUTPUTS && call->outputs[i].place; i++)
        memcpy(&call->outputs[i].before, call->outputs[i].place, call->outputs[i].bytes);
    call->last_error[0] = 0;
    strncat(call->last_error, anys_last_error(), sizeof call->last_error - 1);
}

static bool tells_of(size_t index, const api_call *call, anys_status status) {
    bool unknown = the_report->blows[index].place.kind >= VENDOR_CALL && the_plan->way == ONCE;
    const char *message = anys_last_error();
    return status == (unknown ? ANYS_ERROR_DRIVER : ANYS_ERROR_OUT_OF_MEMORY) &&
           strncmp(message, call->name, strlen(call->name)) == 0 &&
           strstr(message, struck[index].words);
}

/* A library thread may have been working for the call. */
static bool is_during(size_t index, const api_call *call) {
    return struck[index].latest > call->blows_before &&
           (struck[index].call == call || !struck[index].call);
}

static bool settle_blows(const api_call *call, anys_status status) {
    bool reported = false;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < the_report->blow_count; i++)
        reported |= is_during(i, call) && tells_of(i, call, status);
    for (size_t i = 0; i < the_report->blow_count; i++) {
        if (is_during(i, call)) {
            the_report->blows[i].reported |= reported;
            the_report->blows[i].answer = status;
        }
    }
    if (reported)
        failing_until = 1;
    pthread_mutex_unlock(&lock);
    return reported;
}

bool api_call_end(api_call *call, anys_status status) {
    innermost = call->outer;
    if (blow_count == call->blows_before || !settle_blows(call, status))
        return false;
    for (size_t i = 0; i < MAX_OUTPUTS && call->outputs[i].place; i++)
        if (memcmp(&call->outputs[i].before, call->outputs[i].place, call->outputs[i].bytes) != 0)
            complain("%s failed, but wrote an output", call->name);
    /* The case must not notice. */
    anys_fail(status, call->last_error);
    return true;
}
