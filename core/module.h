/* Modules and their kernels. */
#ifndef ANYS_CORE_MODULE_H
#define ANYS_CORE_MODULE_H

#include "core/disposal.h"

struct anys_module {
    anys_disposal disposal;
    void *native;
    void *kernels; /* a <search.h> tree, under anys_process_lock */
};

struct anys_kernel {
    const char *name; /* stored behind the sizes */
    anys_context *context;
    void *native;
    int64_t parameter_count; /* -1 if the driver cannot tell */
    size_t parameter_sizes[];
};

#endif
