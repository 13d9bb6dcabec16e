#include "size.h"

#include <ctype.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define TOO_LARGE "is too large"

/* digits * 2^twos * 5^fives. Floating point would round large sizes, and hide stray fractions. */
typedef struct exact {
    uint64_t digits;
    long twos, fives;
} exact;

static void times_ten_to(exact *number, long exponent) {
    number->twos += exponent;
    number->fives += exponent;
}

static bool is_one_of(const char *word, const char *const *choices) {
    while (*choices && strcasecmp(word, *choices) != 0)
        choices++;
    return *choices;
}

static bool apply_unit(const char *unit, exact *number) {
    static const char prefixes[] = "kmgt";
    if (is_one_of(unit, (const char *[]){"", "b", "byte", "bytes", NULL}))
        return true;
    const char *prefix = strchr(prefixes, tolower((unsigned char)*unit));
    if (!prefix)
        return false;
    long power = prefix - prefixes + 1;
    if (is_one_of(unit + 1, (const char *[]){"", "i", "ib", NULL}))
        number->twos += 10 * power;
    else if (strcasecmp(unit + 1, "b") == 0)
        times_ten_to(number, 3 * power);
    else
        return false;
    return true;
}

bool is_size_unit(const char *word) {
    return *word && apply_unit(word, &(exact){0});
}

static bool is_digit(char character, unsigned base) {
    return base == 16 ? isxdigit((unsigned char)character) : isdigit((unsigned char)character);
}

/* Appends the digits at `*text`, between which "_" may stand. Returns how many, or -1 if they do
 * not fit. */
static long read_digits(const char **text, unsigned base, uint64_t *digits) {
    long count = 0;
    for (const char *at = *text; is_digit(*at, base); count++) {
        unsigned long digit = strtoul((char[]){*at, 0}, NULL, 16);
        if (__builtin_mul_overflow(*digits, base, digits) ||
            __builtin_add_overflow(*digits, digit, digits))
            return -1;
        *text = ++at;
        at += *at == '_';
    }
    return count;
}

static void read_exponent(const char **text, exact *number) {
    const char *at = *text;
    if (tolower((unsigned char)at[0]) != 'e' ||
        !is_digit(at[1 + (at[1] == '+' || at[1] == '-')], 10))
        return;
    long exponent = strtol(at + 1, (char **)text, 10);
    /* Far more than the digits before it can offset, and far from overflowing. */
    const long most = LONG_MAX / 4;
    times_ten_to(number, exponent > most ? most : exponent < -most ? -most : exponent);
}

static const char *read_number(const char **text, exact *number) {
    unsigned base = strncasecmp(*text, "0x", 2) == 0 ? 16 : 10;
    *text += base == 16 ? 2 : 0;
    long whole = read_digits(text, base, &number->digits), decimals = 0;
    if (whole < 0)
        return TOO_LARGE;
    if (base == 10 && **text == '.') {
        ++*text;
        decimals = read_digits(text, base, &number->digits);
        if (decimals < 0)
            return "has too many digits";
        if (decimals == 3 && !**text)
            return "is ambiguous: group digits with \"_\", as in 1_000";
        times_ten_to(number, -decimals);
    }
    if (whole + decimals == 0)
        return "is not a number of bytes, such as 4096, 1e6 or 64MiB";
    if (base == 10)
        read_exponent(text, number);
    return NULL;
}

static bool divide(uint64_t *value, unsigned factor, long times) {
    for (; times > 0 && *value % factor == 0; times--)
        *value /= factor;
    return times <= 0;
}

static bool multiply(uint64_t *value, unsigned factor, long times) {
    while (times > 0 && !__builtin_mul_overflow(*value, factor, value))
        times--;
    return times <= 0;
}

const char *parse_size(const char *text, size_t *bytes) {
    exact number = {0};
    text += strspn(text, " ");
    if (*text == '-')
        return "is negative";
    if (strchr(text, ','))
        return "is ambiguous: write a fraction as 1.5, and group digits as 1_000";
    const char *problem = read_number(&text, &number);
    if (problem)
        return problem;
    if (!apply_unit(text + strspn(text, " "), &number))
        return "has no known unit: K, M, G, T and KiB to TiB count in 1024s, kB to TB in 1000s";

    uint64_t value = number.digits;
    if (!value)
        return "is zero";
    if (!divide(&value, 2, -number.twos) || !divide(&value, 5, -number.fives))
        return "is not a whole number of bytes";
    if (!multiply(&value, 2, number.twos) || !multiply(&value, 5, number.fives) ||
        value > PTRDIFF_MAX)
        return TOO_LARGE;
    *bytes = (size_t)value;
    return NULL;
}
