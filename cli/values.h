/* The values of options. Like parse_size, each function returns NULL or what is wrong. */
#ifndef ANYS_CLI_VALUES_H
#define ANYS_CLI_VALUES_H

#include <stddef.h>
#include <stdint.h>

/* "200ms", "1.5 s" */
const char *parse_duration(const char *text, uint64_t *ns);

/* "1%", "0.01" */
const char *parse_share(const char *text, double *share);

/* "256", "16x16", "4,4,2", but not "65,536" */
const char *parse_shape(const char *text, uint32_t shape[3]);

typedef struct kernel_argument {
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
        float f32;
        double f64;
        void *buffer;
    } value;
    size_t size;         /* of the value */
    size_t buffer_bytes; /* if not zero, the value is to be a buffer of this size */
} kernel_argument;

/* "i32:-1", "f32:0.5", "buffer:4MiB" */
const char *parse_kernel_argument(const char *text, kernel_argument *argument);

#endif
