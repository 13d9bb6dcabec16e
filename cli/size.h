/* Numbers of bytes, as people type them: 4096, 0x1000, 1_000, 1e6, 64M, 1.5 GiB, 64mb.
 *
 * As in coreutils, K, M, G and T count in 1024s alone or with "iB", and in 1000s with "B". Letter
 * case does not matter. */
#ifndef ANYS_CLI_SIZE_H
#define ANYS_CLI_SIZE_H

#include <stdbool.h>
#include <stddef.h>

/* Returns NULL, or what is wrong as the rest of a sentence about the text: "is zero". */
const char *parse_size(const char *text, size_t *bytes);

bool is_size_unit(const char *word);

#endif
