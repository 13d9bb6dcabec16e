/* What `anystream time` times: a copy, a fill or a kernel. */
#ifndef ANYS_CLI_WORKLOAD_H
#define ANYS_CLI_WORKLOAD_H

#include "cli/values.h"

#include <anystream/anystream.h>

#include <stdbool.h>

typedef enum workload_kind {
    WORKLOAD_COPY,
    WORKLOAD_FILL,
    WORKLOAD_KERNEL
} workload_kind;

typedef enum copy_direction {
    COPY_DEVICE,
    COPY_UPLOAD,
    COPY_DOWNLOAD
} copy_direction;

/* In the order of the enumerations. Both end with NULL. */
extern const char *const workload_names[], *const direction_names[];

typedef struct workload {
    workload_kind kind;
    size_t bytes;
    copy_direction direction;
    const char *file, *kernel_name;
    anys_launch launch; /* without the arguments' addresses and sizes */
    kernel_argument arguments[ANYS_MAX_ARGUMENTS];

    /* workload_prepare sets the rest. */
    void *to, *from;
    anys_module *module;
    anys_kernel *kernel;
    const void *addresses[ANYS_MAX_ARGUMENTS];
    size_t sizes[ANYS_MAX_ARGUMENTS];
    bool refused; /* workload_queue has failed, and said why */
} workload;

/* Loads the kernel, and allocates and writes the memory. Explains a failure on standard error.
 * Both stay until the process ends, since freeing them would wait for interrupted work. */
bool workload_prepare(workload *load, anys_stream *stream);

/* An anys_measure_work's `queue`. */
anys_status workload_queue(anys_stream *stream, void *user);

#endif
