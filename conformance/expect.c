/* The comparisons behind trial.h's expectations. */
#include "conformance/trial.h"

#include <inttypes.h>
#include <string.h>

void trial_expect_equal(const char *place, const char *code, int64_t actual, int64_t expected) {
    if (actual != expected)
        trial_fail(place, "%s is %" PRId64 ", not %" PRId64, code, actual, expected);
}

void trial_expect_text(const char *place, const char *code, const char *actual,
                       const char *expected) {
    if (!actual || strcmp(actual, expected) != 0)
        trial_fail(place, "%s is \"%s\", not \"%s\"", code, actual ? actual : "(NULL)", expected);
}

void trial_expect_words(const char *place, const char *code, const char *text, const char *words) {
    if (!strstr(text, words))
        trial_fail(place, "%s is \"%s\", which does not say \"%s\"", code, text, words);
}

void trial_expect_status(const char *place, const char *code, anys_status actual,
                         anys_status expected) {
    if (actual != expected)
        trial_fail(place, "%s gave %s (%d), not %s (%d); the last error is \"%s\"", code,
                   anys_status_name(actual), actual, anys_status_name(expected), expected,
                   anys_last_error());
}

void trial_expect_message(const char *place, const char *code, const char *words) {
    const char *message = anys_last_error();
    size_t name_length = strcspn(code, "(");
    if (strcspn(message, " :") != name_length || strncmp(message, code, name_length) != 0 ||
        !strstr(message, words))
        trial_fail(place, "after %s the last error is \"%s\"; it must name the call and say \"%s\"",
                   code, message, words);
}
