/* A native module belongs to one context, so ours keeps its image and is built once in each context
 * that launches it. */
#ifndef ANYS_BACKENDS_ZE_MODULE_H
#define ANYS_BACKENDS_ZE_MODULE_H

#include "backends/ze/device.h"
#include "backends/ze/spirv.h"

/* A kernel in one context. */
typedef struct xpu_instance {
    struct xpu_instance *next;
    const xpu_context *context;
    ze_kernel_handle_t handle;
    ze_kernel_properties_t properties;
    anys_lock lock; /* the handle holds the arguments, from the first one set until the append */
} xpu_instance;

typedef struct xpu_kernel {
    struct xpu_kernel *next;
    struct xpu_module *module;
    _Atomic(xpu_instance *) instances;
    bool has_signature; /* only SPIR-V tells */
    spirv_signature signature;
    char name[];
} xpu_kernel;

anys_status xpu_kernel_instance(xpu_kernel *kernel, const xpu_context *context,
                                xpu_instance **instance);

/* Whether its last parameter receives the launch's shared memory. */
static inline bool xpu_kernel_takes_shared(const xpu_kernel *kernel) {
    const spirv_signature *signature = &kernel->signature;
    return signature->count && signature->parameters[signature->count - 1].kind == SPIRV_LOCAL;
}

#endif
