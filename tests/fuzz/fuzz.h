/* What the fuzz targets share. Each asserts what must hold for any input, beyond not crashing. */
#ifndef ANYS_TESTS_FUZZ_H
#define ANYS_TESTS_FUZZ_H

#undef NDEBUG
#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The target. `data` is exactly `bytes` long, and aligned like malloc's. */
void fuzz(const uint8_t *data, size_t bytes);

/* The input up to its first zero byte. It lasts until the next call. */
const char *as_text(const uint8_t *data, size_t bytes);

/* The path of a file with no name that holds the input, until the next call. */
const char *as_file(const void *data, size_t bytes);

#endif
