#ifndef EXAMPLES_MUST_H
#define EXAMPLES_MUST_H

#include <anystream/status.h>

#include <err.h>
#include <stdlib.h>

/* An example has nothing better to do with a failure than to explain it and stop. */
static inline void must(anys_status status) {
    if (status < 0)
        errx(EXIT_FAILURE, "%s", anys_last_error());
}

#endif
