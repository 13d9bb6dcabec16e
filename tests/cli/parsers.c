/* Sizes and other values, as people type them. */
#include "cli/size.h"
#include "cli/values.h"
#include "support/macros.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#define MIB (UINT64_C(1) << 20)

typedef struct reading {
    const char *text;
    uint64_t value;
} reading;

#define ASSERT_REFUSED(call, words, ...)                                                 \
    for (const char *const *text = (const char *[]){__VA_ARGS__, NULL}; *text; text++) { \
        const char *problem = call;                                                      \
        cr_assert(problem &&strstr(problem, words), "\"%s\" %s", *text,                  \
                  problem ? problem : "is accepted");                                    \
    }

Test(size, is_read_exactly) {
    static const reading rows[] = {
        {"1", 1},
        {"4096", 4096},
        {"0100", 100},
        {"0x1000", 4096},
        {"0X1b", 27},
        {"0x1e3", 0x1e3},
        {"0x10M", 16 * MIB},
        {"1_000", 1000},
        {"0x1_0000", 65536},
        {"12B", 12},
        {"12 bytes", 12},
        {"1e6", 1000000},
        {"1.5E+3", 1500},
        {"2500e-2", 25},
        {"1e3K", 1024000},
        {"4.0", 4},
        {"4k", 4096},
        {"4kB", 4000},
        {"64M", 64 * MIB},
        {"64m", 64 * MIB},
        {"64Mi", 64 * MIB},
        {"64MiB", 64 * MIB},
        {" 64  mib", 64 * MIB},
        {"64MB", 64000000},
        {"64mb", 64000000},
        {"1.5G", 1536 * MIB},
        {".5K", 512},
        {"1.125K", 1152},
        {"1.1GB", 1100000000},
        {"2T", 2 * MIB * MIB},
        {"9007199254740993", 9007199254740993},
        {"8388607T", 8388607 * MIB * MIB},
    };
    for (size_t i = 0; i < ANYS_COUNT(rows); i++) {
        size_t bytes = 0;
        const char *problem = parse_size(rows[i].text, &bytes);
        cr_assert(!problem, "\"%s\" %s", rows[i].text, problem);
        cr_assert(bytes == rows[i].value, "\"%s\" gives %zu", rows[i].text, bytes);
    }
}

Test(size, a_large_exponent_offsets_a_long_fraction) {
    char text[1100];
    size_t bytes = 0;
    snprintf(text, sizeof text, "0.%0999de1000", 1);
    cr_assert(!parse_size(text, &bytes) && bytes == 10, "it gives %zu", bytes);
}

Test(size, is_refused_with_the_reason) {
    size_t bytes = 7;
#define SIZE parse_size(*text, &bytes)
    ASSERT_REFUSED(SIZE, "negative", "-1", "-64M", " -0x10")
    ASSERT_REFUSED(SIZE, "zero", "0", "0.0G", "0x0", "0e999999999999999999999")
    ASSERT_REFUSED(SIZE, "ambiguous", "1,000", "1,5G", "1.000", "64.000")
    ASSERT_REFUSED(SIZE, "whole number", "1.5", "0.1K", "1.1G", "1e-3", "1e-99999999999999999999")
    ASSERT_REFUSED(SIZE, "too large", "18446744073709551616", "9223372036854775808", "8388608T",
                   "16777216T", "1e19", "1e99999999999999999999", "0x10000000000000000")
    ASSERT_REFUSED(SIZE, "too many digits", "1.00000000000000000000001G")
    ASSERT_REFUSED(SIZE, "not a number", "", " ", "M", ".", "0x", "inf", "nan", "_1", "big")
    ASSERT_REFUSED(SIZE, "unit", "64Q", "64Mbit", "64MM", "64 64", "1e", "1__0", "1_", "1.2.3",
                   "0x1.8")
    cr_assert_eq(bytes, 7);
}

Test(duration, needs_a_unit) {
    static const reading rows[] = {
        {"200ms", 200000000},  {"2s", 2000000000},   {"1.5 S", 1500000000}, {"50us", 50000},
        {"50\u00b5s", 50000},  {"50\u03bcs", 50000}, {"2.01ms", 2010000},   {"8.2s", 8200000000},
        {"1h", 3600000000000}, {"1min", 60000000000}};
    uint64_t ns;
    for (size_t i = 0; i < ANYS_COUNT(rows); i++)
        cr_assert(!parse_duration(rows[i].text, &ns) && ns == rows[i].value, "%s", rows[i].text);
    ASSERT_REFUSED(parse_duration(*text, &ns), "with its unit", "200", "0s", "-1s", "ms", "nans",
                   "2x")
    ASSERT_REFUSED(parse_duration(*text, &ns), "to a day", "1e30s", "infs", "0.1ns")
}

Test(share, is_a_fraction_or_a_percentage) {
    double share;
    cr_assert(!parse_share("1%", &share) && share == 0.01);
    cr_assert(!parse_share("0.01", &share) && share == 0.01);
    cr_assert(!parse_share("0.5 %", &share) && share == 0.005);
    ASSERT_REFUSED(parse_share(*text, &share), "1% or 0.01", "1", "5", "100%", "0", "-1%", "nan",
                   "%", "1%%")
}

Test(shape, has_up_to_three_lengths) {
    uint32_t shape[3];
    cr_assert(!parse_shape("4,5,6", shape) && shape[0] == 4 && shape[1] == 5 && shape[2] == 6);
    cr_assert(!parse_shape("16x8", shape) && shape[0] == 16 && shape[1] == 8 && shape[2] == 1);
    cr_assert(!parse_shape("4 x 128, 2", shape) && shape[0] == 4 && shape[1] == 128 &&
              shape[2] == 2);
    cr_assert(!parse_shape("1024,128", shape) && shape[0] == 1024 && shape[1] == 128);
    cr_assert(!parse_shape("4,128,1", shape) && shape[0] == 4 && shape[1] == 128 && shape[2] == 1);
    ASSERT_REFUSED(parse_shape(*text, shape), "ambiguous", "1,024", "65,536", "262,144",
                   "1,048,576")
    ASSERT_REFUSED(parse_shape(*text, shape), "one to three", "", "0", "4x0", "-1", "4x", "1x2x3x4",
                   "2x1,024", "0x10", "2.5")
    ASSERT_REFUSED(parse_shape(*text, shape), "too large", "4294967296",
                   "1x99999999999999999999999")
}

Test(kernel_argument, has_a_type_and_fits_it) {
    kernel_argument read;
#define READS(text, field, expected)                                                         \
    cr_assert(!parse_kernel_argument(text, &read) && read.size == sizeof read.value.field && \
              read.value.field == (expected))
    READS("i8:-128", u8, 0x80);
    READS("u16:0xffff", u16, 0xffff);
    READS("i32:010", u32, 10);
    READS("i64:-9223372036854775808", u64, UINT64_C(1) << 63);
    READS("u64:18446744073709551615", u64, UINT64_MAX);
    READS("f32:-0.5", f32, -0.5F);
    READS("f32:1e-40", f32, 1e-40F);
    READS("f32:0e-99", f32, 0);
    READS("F64:1e300", f64, 1e300);
    READS("buffer:4 MiB", buffer, NULL);
    cr_assert_eq(read.buffer_bytes, 4 * MIB);
#define ARGUMENT parse_kernel_argument(*text, &read)
    ASSERT_REFUSED(ARGUMENT, "range", "i8:128", "i8:-129", "u8:256", "u32:-1",
                   "u64:18446744073709551616", "f32:1e39", "f32:1e-50", "f64:-1e-400")
    ASSERT_REFUSED(ARGUMENT, "number", "i32:", "i32:1.5", "i32:--1", "f32:", "f64:1x")
    ASSERT_REFUSED(ARGUMENT, "TYPE:VALUE", "5", "i32", "i24:1", "")
    ASSERT_REFUSED(ARGUMENT, "zero", "buffer:0")
}
