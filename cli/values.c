#include "values.h"

#include "size.h"
#include "support/macros.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define OUT_OF_RANGE "is beyond the range of its type"

/* Returns the unit, or NULL unless the text starts with a number above zero. */
static const char *read_positive(const char *text, double *number) {
    char *end;
    *number = strtod(text, &end);
    return *number > 0 ? end + strspn(end, " ") : NULL;
}

const char *parse_duration(const char *text, uint64_t *ns) {
    static const struct {
        const char *name;
        double ns;
    } units[] = {{"ns", 1},  {"us", 1e3},  {"\u00b5s", 1e3}, {"\u03bcs", 1e3}, {"ms", 1e6},
                 {"s", 1e9}, {"sec", 1e9}, {"m", 6e10},      {"min", 6e10},    {"h", 3.6e12}};
    double number;
    const char *unit = read_positive(text, &number);
    for (size_t i = 0; unit && i < ANYS_COUNT(units); i++) {
        if (strcasecmp(unit, units[i].name) != 0)
            continue;
        number *= units[i].ns;
        if (number < 1 || number > 24 * 3600e9)
            return "is not from a nanosecond to a day";
        *ns = (uint64_t)(number + 0.5); /* NOLINT(bugprone-incorrect-roundings): it is positive */
        return NULL;
    }
    return "is not a time above zero with its unit, such as 200ms or 2s";
}

const char *parse_share(const char *text, double *share) {
    const char *unit = read_positive(text, share);
    bool percent = unit && strcmp(unit, "%") == 0;
    *share /= percent ? 100 : 1;
    if (!unit || (*unit && !percent) || *share <= 0 || *share >= 1)
        return "is not a share between 0 and 100%, such as 1% or 0.01";
    return NULL;
}

/* "65,536" and "1,048,576" */
static bool has_thousands_commas(const char *text) {
    size_t first = strspn(text, DIGITS);
    const char *rest = text + first;
    while (*rest == ',' && strspn(rest + 1, DIGITS) == 3)
        rest += 4;
    return first >= 1 && first <= 3 && text[first] && !*rest;
}

const char *parse_shape(const char *text, uint32_t shape[3]) {
    if (has_thousands_commas(text))
        return "is ambiguous: write one number as 65536, and two as 65x536";
    shape[0] = shape[1] = shape[2] = 1;
    /* No leading zero, so that "2x1,024" is not taken for 2 by 1 by 24. */
    for (int axis = 0; axis < 3 && *text >= '1' && *text <= '9'; axis++) {
        char *end;
        unsigned long long length = strtoull(text, &end, 10);
        if (length > UINT32_MAX)
            return "is too large";
        shape[axis] = (uint32_t)length;
        end += strspn(end, " ");
        if (!*end)
            return NULL;
        if (!strchr("xX,", *end))
            break;
        text = end + 1 + strspn(end + 1, " ");
    }
    return "is not one to three numbers above zero, such as 256 or 16x16";
}

static const char *parse_integer(const char *text, bool is_signed, kernel_argument *argument) {
    bool negative = *text == '-';
    text += negative || *text == '+';
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    if (!isdigit((unsigned char)*text) || *end)
        return "is not a whole number";
    uint64_t most = UINT64_MAX >> (64 - 8 * argument->size + is_signed);
    if (errno || magnitude > (!negative ? most : is_signed ? most + 1 : 0))
        return OUT_OF_RANGE;
    uint64_t bits = negative ? -magnitude : magnitude;
    if (argument->size == 1)
        argument->value.u8 = (uint8_t)bits;
    else if (argument->size == 2)
        argument->value.u16 = (uint16_t)bits;
    else if (argument->size == 4)
        argument->value.u32 = (uint32_t)bits;
    else
        argument->value.u64 = bits;
    return NULL;
}

static const char *parse_real(const char *text, kernel_argument *argument) {
    char *end;
    errno = 0;
    double number;
    if (argument->size == sizeof(float))
        number = argument->value.f32 = strtof(text, &end);
    else
        number = argument->value.f64 = strtod(text, &end);
    if (end == text || *end)
        return "is not a number";
    return errno && (number == 0 || number > DBL_MAX || number < -DBL_MAX) ? OUT_OF_RANGE : NULL;
}

const char *parse_kernel_argument(const char *text, kernel_argument *argument) {
    static const char *const types[] = {
        "i8:", "i16:", "i32:", "i64:", "u8:", "u16:", "u32:", "u64:", "f32:", "f64:", "buffer:"};
    for (size_t i = 0; i < ANYS_COUNT(types); i++) {
        const char *type = types[i];
        if (strncasecmp(text, type, strlen(type)) != 0)
            continue;
        text += strlen(type);
        if (*type == 'b') {
            *argument = (kernel_argument){.size = sizeof(void *)};
            return parse_size(text, &argument->buffer_bytes);
        }
        *argument = (kernel_argument){.size = strtoul(type + 1, NULL, 10) / 8};
        return *type == 'f' ? parse_real(text, argument)
                            : parse_integer(text, *type == 'i', argument);
    }
    return "is not TYPE:VALUE, with a type of i8 to i64, u8 to u64, f32, f64 or buffer";
}
