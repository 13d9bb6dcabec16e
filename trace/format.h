/* What a timeline's writer and `anystream trace`, which reads it, must agree on. */
#ifndef ANYS_TRACE_FORMAT_H
#define ANYS_TRACE_FORMAT_H

#include <stdint.h>
#include <string.h>

#define ANYS_TRACE_VARIABLE "ANYS_TRACE"

/* Above every thread's id. */
#define ANYS_FIRST_STREAM_LANE (UINT32_C(1) << 30)

#define ANYS_LOSS_COUNTER "lost records"

/* Where a process's id goes in a file's name: before its extension, or else at its end. */
static inline const char *anys_trace_extension(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

#endif
