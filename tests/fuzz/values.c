/* The other values of the command's options: one that is accepted is what the text says. */
#include "tests/fuzz/fuzz.h"

#include "cli/values.h"

#include <ctype.h>
#include <math.h>

static void check_duration(const char *text) {
    uint64_t ns;
    if (parse_duration(text, &ns))
        return;
    assert(ns >= 1 && ns <= UINT64_C(86400000000000));
    long double number = strtold(text, NULL);
    bool in_some_unit = false;
    for (const double *unit = (double[]){1, 1e3, 1e6, 1e9, 6e10, 3.6e12, 0}; *unit; unit++)
        in_some_unit |= fabsl(number * *unit - ns) < 0.6L;
    assert(in_some_unit);
}

static void check_share(const char *text) {
    double share;
    if (!parse_share(text, &share))
        assert(share > 0 && share < 1 &&
               share == strtod(text, NULL) / (strchr(text, '%') ? 100 : 1));
}

static void check_shape(const char *text) {
    uint32_t shape[3];
    if (parse_shape(text, shape))
        return;
    for (int axis = 0; axis < 3; axis++) {
        text += strcspn(text, "0123456789");
        assert(shape[axis] && shape[axis] == (*text ? strtoull(text, (char **)&text, 10) : 1));
    }
    assert(!strpbrk(text, "0123456789"));
}

static long double integer_in(const kernel_argument *read, bool is_signed) {
    uint64_t bits = read->size == 1   ? read->value.u8
                    : read->size == 2 ? read->value.u16
                    : read->size == 4 ? read->value.u32
                                      : read->value.u64;
    int width = 8 * (int)read->size;
    return bits - (is_signed && bits >> (width - 1) ? ldexpl(1, width) : 0);
}

static void check_kernel_argument(const char *text) {
    kernel_argument read;
    if (parse_kernel_argument(text, &read))
        return;
    int kind = tolower((unsigned char)*text);
    assert((kind == 'b') == (read.buffer_bytes > 0));
    long double said = strtold(strchr(text, ':') + 1, NULL);
    if (kind == 'f') {
        double value = read.size == sizeof(float) ? read.value.f32 : read.value.f64;
        assert(fpclassify(said) != FP_NORMAL || (isfinite(value) && value != 0));
    } else if (kind != 'b') {
        assert(integer_in(&read, kind == 'i') == said);
    }
}

void fuzz(const uint8_t *data, size_t bytes) {
    const char *text = as_text(data, bytes);
    check_duration(text);
    check_share(text);
    check_shape(text);
    check_kernel_argument(text);
}
