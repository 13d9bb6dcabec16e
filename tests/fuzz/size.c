/* A size that is accepted is the one that the C library reads in the same text. */
#include "tests/fuzz/fuzz.h"

#include "cli/size.h"

#include <ctype.h>
#include <math.h>

static long double read_roughly(char *text) {
    char *end = text;
    for (const char *from = text; *from; from++)
        if (*from != '_')
            *end++ = (char)tolower((unsigned char)*from);
    *end = 0;
    long double number = strtold(text, &end);
    end += strspn(end, " ");
    const char *prefixes = "kmgt", *prefix = *end ? strchr(prefixes, *end) : NULL;
    return prefix ? number * powl(end[1] == 'b' ? 1000 : 1024, prefix - prefixes + 1) : number;
}

void fuzz(const uint8_t *data, size_t bytes) {
    const char *text = as_text(data, bytes);
    size_t size = 0;
    bool refused = parse_size(text, &size);
    assert(refused == !size && size <= PTRDIFF_MAX);
    if (refused)
        return;
    char *copy = strdup(text);
    assert(fabsl(read_roughly(copy) / size - 1) < 1e-15L);
    free(copy);
}
