/* Criterion assertions about what a call of the library returns. */
#ifndef ANYS_TESTS_STATUS_H
#define ANYS_TESTS_STATUS_H

#include <anystream/status.h>

#include <criterion/criterion.h>
#include <string.h>

/* The last error must also contain `words`. */
#define FAILS(expected, words, call) assert_outcome(expected, words, #call, call)
#define GIVES(expected, call) assert_outcome(expected, "", #call, call)
#define OK(call) assert_outcome(ANYS_OK, "", #call, call)

#define assert_outcome(expected, words, code, call)                                    \
    do {                                                                               \
        anys_status status_ = (call);                                                  \
        cr_assert(status_ == (expected) && strstr(anys_last_error(), words),           \
                  "%s gave %s \"%s\", not %s \"%s\"", code, anys_status_name(status_), \
                  anys_last_error(), anys_status_name(expected), words);               \
    } while (0)

#endif
