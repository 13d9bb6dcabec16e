/* One run of a case: its expectations, its threads and its clean-up.
 *
 * The first failure or skip ends the case. Its gates open, and its threads and queued work finish
 * before its stack unwinds, so they may use its local variables. None of this is for host
 * functions: they note what they see, and the case checks that. */
#ifndef ANYS_CONFORMANCE_TRIAL_H
#define ANYS_CONFORMANCE_TRIAL_H

#include "conformance/conformance.h"

#include <stdatomic.h>

/* Starts a row of a table of cases. The file defines TOPIC. */
#define CASE(function) .name = TOPIC "/" #function, .run = function

#define TRIAL_QUOTE(text) #text
#define TRIAL_PLACE(line) __FILE__ ":" TRIAL_QUOTE(line)
#define HERE TRIAL_PLACE(__LINE__)

/* Leaves the case if another thread has ended it, so every loop that waits needs one. Expectations
 * have one. Those in a file of cases also note how far the case has come. */
#ifdef TOPIC
#define CHECKPOINT() trial_reach(HERE)
#else
#define CHECKPOINT() trial_reach(NULL)
#endif

#define EXPECT(condition) \
    (CHECKPOINT(), (condition) ? (void)0 : trial_fail(HERE, "expected %s", #condition))
#define EXPECT_EQUAL(actual, expected) \
    (CHECKPOINT(), trial_expect_equal(HERE, #actual, (int64_t)(actual), (int64_t)(expected)))
#define EXPECT_TEXT(actual, expected) \
    (CHECKPOINT(), trial_expect_text(HERE, #actual, (actual), (expected)))
#define EXPECT_WORDS(text, words) (CHECKPOINT(), trial_expect_words(HERE, #text, (text), (words)))
#define EXPECT_STATUS(call, expected) \
    (CHECKPOINT(), trial_expect_status(HERE, #call, (call), (expected)))
#define EXPECT_OK(call) EXPECT_STATUS(call, ANYS_OK)
/* The last error must also start with the function's name, and contain `words`. */
#define EXPECT_ERROR(call, expected, words) \
    (EXPECT_STATUS(call, expected), trial_expect_message(HERE, #call, (words)))

void trial_reach(const char *place);
__attribute__((format(printf, 2, 3))) _Noreturn void trial_fail(const char *place,
                                                                const char *format, ...);
__attribute__((format(printf, 1, 2))) _Noreturn void trial_skip(const char *format, ...);

/* Sets a remark, such as a seed, that follows the reason if the case does not pass. */
__attribute__((format(printf, 1, 2))) void trial_annotate(const char *format, ...);

void trial_expect_equal(const char *place, const char *code, int64_t actual, int64_t expected);
void trial_expect_text(const char *place, const char *code, const char *actual,
                       const char *expected);
void trial_expect_words(const char *place, const char *code, const char *text, const char *words);
void trial_expect_status(const char *place, const char *code, anys_status actual,
                         anys_status expected);
void trial_expect_message(const char *place, const char *code, const char *words);

const conformance_settings *trial_settings(void);

/* The stages of the clean-up. Within one, the latest chore comes first. */
typedef enum trial_stage {
    TRIAL_UNBLOCK, /* may be run more than once, and from any thread */
    TRIAL_AWAIT,
    TRIAL_OUTLAST, /* for callbacks, which a device's synchronize does not wait for */
    TRIAL_RELEASE
} trial_stage;

void trial_defer(trial_stage stage, void (*chore)(void *object), void *object);

/* Runs the object's latest chore of that stage now instead. */
void trial_hasten(trial_stage stage, const void *object);

/* Has the clean-up wait for another device than the case's own. */
void trial_use_device(anys_device *device);

/* Zeroed memory that lasts as long as the case. */
void *new_scratch(size_t bytes);

/* A thread on which expectations work. Only the case's own thread starts and finishes them. */
typedef struct task task;
task *start_task(void (*run)(void *user), void *user);
bool task_ends_within(task *started, uint64_t timeout_ns);
void finish_task(task *started);

#endif
