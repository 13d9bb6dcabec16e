#include "backends/ze/module.h"

#include "backends/ze/slots.h"
#include "support/elf.h"

#include <stdlib.h>
#include <string.h>

typedef struct build {
    struct build *next;
    const xpu_context *context;
    ze_module_handle_t handle;
} build;

typedef struct xpu_module {
    pthread_mutex_t lock; /* for adding builds, kernels and instances */
    build *builds;
    xpu_kernel *kernels;
    bool is_spirv;
    size_t bytes;
    uint32_t image[];
} xpu_module;

static void note_log(ze_result_t result, ze_module_build_log_handle_t log) {
    size_t bytes = 0;
    loader.zeModuleBuildLogGetString(log, &bytes, NULL);
    char *text = calloc(1, bytes + 1);
    if (text && loader.zeModuleBuildLogGetString(log, &bytes, text) == ZE_RESULT_SUCCESS && *text)
        anys_host_note("zeModuleCreate: %.768s (ze_result_t 0x%x)", text, (unsigned)result);
    free(text);
}

static anys_status compile(const xpu_module *module, const xpu_context *context,
                           ze_module_handle_t *handle) {
    ze_module_desc_t wanted = {
        ZE_STRUCTURE_TYPE_MODULE_DESC,
        .format = module->is_spirv ? ZE_MODULE_FORMAT_IL_SPIRV : ZE_MODULE_FORMAT_NATIVE,
        .inputSize = module->bytes, .pInputModule = (const uint8_t *)module->image,
        /* Otherwise offsets silently wrap at 4 GiB on some devices. */
        .pBuildFlags = "-ze-opt-greater-than-4GB-buffer-required"};
    ze_module_build_log_handle_t log = NULL;
    ze_result_t result =
        loader.zeModuleCreate(context->handle, context->device->handle, &wanted, handle, &log);
    anys_status status = xpu_status(result, "zeModuleCreate");
    if (status == ANYS_ERROR_INVALID_ARGUMENT)
        status = ANYS_ERROR_BAD_MODULE;
    /* A loader that wraps handles forgets the log's after a failure, and would crash on it. */
    if (status < 0 && xpu_unwrapped(XPU_HANDLE_DRIVER, driver.handle) != driver.handle)
        return status;
    if (status < 0 && log)
        note_log(result, log);
    if (log)
        loader.zeModuleBuildLogDestroy(log);
    return status;
}

static anys_status build_in(xpu_module *module, const xpu_context *context,
                            ze_module_handle_t *handle) {
    build *found = module->builds;
    while (found && found->context != context)
        found = found->next;
    if (!found) {
        ANYS_TRY(compile(module, context, handle));
        if (!(found = malloc(sizeof *found))) {
            loader.zeModuleDestroy(*handle);
            return ANYS_HOST_NO_MEMORY();
        }
        *found = (build){module->builds, context, *handle};
        module->builds = found;
    }
    *handle = found->handle;
    return ANYS_OK;
}

anys_status xpu_load(void *context, const void *image, size_t bytes, void **module) {
    bool is_spirv = spirv_has_magic(image, bytes);
    /* Intel's compiler can end the process on SPIR-V that was cut short. */
    const char *flaw = is_spirv ? spirv_flaw(image, bytes) : NULL;
    if (flaw)
        return ANYS_HOST_FAIL(ANYS_ERROR_BAD_MODULE, "%s", flaw);
    if (!is_spirv && !anys_is_elf(image, bytes) && strncmp(image, "!<arch>\n", 8) != 0)
        return ANYS_HOST_FAIL(ANYS_ERROR_BAD_MODULE,
                              "the module is neither SPIR-V nor a native binary from ocloc");
    xpu_module *loaded = malloc(sizeof *loaded + bytes);
    if (!loaded)
        return ANYS_HOST_NO_MEMORY();
    *loaded = (xpu_module){PTHREAD_MUTEX_INITIALIZER, .is_spirv = is_spirv, .bytes = bytes};
    memcpy(loaded->image, image, bytes);
    ze_module_handle_t handle;
    anys_status status = build_in(loaded, context, &handle);
    if (status < 0)
        free(loaded);
    else
        *module = loaded;
    return status;
}

/* After a fault the core will not ask again. */
static anys_status unless_faulted(anys_status status) {
    return status == ANYS_ERROR_DEVICE_FAULT ? ANYS_OK : status;
}

static anys_status destroy_instances(xpu_kernel *kernel) {
    for (xpu_instance *first; (first = atomic_load(&kernel->instances)); free(first)) {
        ANYS_TRY(unless_faulted(ZE(zeKernelDestroy, first->handle)));
        atomic_store(&kernel->instances, first->next);
    }
    return ANYS_OK;
}

/* No native handle of a kernel is given out, so only lists that we have seen can be running one. If
 * this fails half-way, what is gone is built again when it is needed. */
anys_status xpu_unload(void *context, void *module) {
    xpu_module *ours = module;
    xpu_device_await_departed(((xpu_context *)context)->device);
    for (xpu_kernel *kernel = ours->kernels; kernel; kernel = kernel->next)
        ANYS_TRY(destroy_instances(kernel));
    for (build *first; (first = ours->builds); free(first)) {
        ANYS_TRY(unless_faulted(ZE(zeModuleDestroy, first->handle)));
        ours->builds = first->next;
    }
    for (xpu_kernel *first; (first = ours->kernels); free(first))
        ours->kernels = first->next;
    free(ours);
    return ANYS_OK;
}

static xpu_instance *find_instance(const xpu_kernel *kernel, const xpu_context *context) {
    xpu_instance *instance = atomic_load_explicit(&kernel->instances, memory_order_acquire);
    while (instance && instance->context != context)
        instance = instance->next;
    return instance;
}

static anys_status add_instance(xpu_kernel *kernel, const xpu_context *context) {
    ze_module_handle_t built;
    ANYS_TRY(build_in(kernel->module, context, &built));
    xpu_instance made = {atomic_load(&kernel->instances), context,
                         .properties = {ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES}};
    ze_kernel_desc_t wanted = {ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = kernel->name};
    anys_status status = ZE(zeKernelCreate, built, &wanted, &made.handle);
    if (status == ANYS_ERROR_NOT_FOUND)
        return ANYS_HOST_FAIL(status, "the module has no kernel \"%.256s\"", kernel->name);
    ANYS_TRY(status);
    status = ZE(zeKernelGetProperties, made.handle, &made.properties);
    /* Without this, only the memory that arguments point to is sure to be resident. */
    if (status == ANYS_OK)
        status = ZE(zeKernelSetIndirectAccess, made.handle,
                    ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
                        ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED);
    xpu_instance *instance = status == ANYS_OK ? malloc(sizeof made) : NULL;
    if (!instance) {
        loader.zeKernelDestroy(made.handle);
        return status < 0 ? status : ANYS_HOST_NO_MEMORY();
    }
    atomic_store(&kernel->instances, memcpy(instance, &made, sizeof made));
    return ANYS_OK;
}

anys_status xpu_kernel_instance(xpu_kernel *kernel, const xpu_context *context,
                                xpu_instance **instance) {
    if ((*instance = find_instance(kernel, context)))
        return ANYS_OK;
    pthread_mutex_lock(&kernel->module->lock);
    anys_status status = find_instance(kernel, context) ? ANYS_OK : add_instance(kernel, context);
    pthread_mutex_unlock(&kernel->module->lock);
    *instance = find_instance(kernel, context);
    return status;
}

static anys_status describe_parameters(const xpu_kernel *kernel, anys_backend_kernel_info *info) {
    uint32_t count = kernel->signature.count - xpu_kernel_takes_shared(kernel);
    bool all_sized = kernel->has_signature;
    for (uint32_t i = 0; i < count; i++) {
        if (kernel->signature.parameters[i].kind == SPIRV_LOCAL)
            return ANYS_HOST_FAIL(ANYS_ERROR_UNSUPPORTED,
                                  "parameter %u of %.256s is local memory, but only the last one "
                                  "can be: it gets the launch's shared_bytes",
                                  i, kernel->name);
        info->parameter_sizes[i] = kernel->signature.parameters[i].bytes;
        all_sized = all_sized && info->parameter_sizes[i];
    }
    if (all_sized)
        info->parameter_count = count;
    return ANYS_OK;
}

anys_status xpu_find_kernel(void *context, void *module, const char *name,
                            anys_backend_kernel_info *info) {
    xpu_module *ours = module;
    size_t name_bytes = strlen(name) + 1;
    xpu_kernel *kernel = calloc(1, sizeof *kernel + name_bytes);
    if (!kernel)
        return ANYS_HOST_NO_MEMORY();
    kernel->module = ours;
    memcpy(kernel->name, name, name_bytes);
    kernel->has_signature =
        ours->is_spirv && spirv_read_signature(ours->image, ours->bytes, name, &kernel->signature);
    xpu_instance *instance;
    anys_status status = xpu_kernel_instance(kernel, context, &instance);
    if (status < 0 || (status = describe_parameters(kernel, info)) < 0) {
        destroy_instances(kernel);
        free(kernel);
        return status;
    }
    pthread_mutex_lock(&ours->lock);
    kernel->next = ours->kernels;
    ours->kernels = kernel;
    pthread_mutex_unlock(&ours->lock);
    info->kernel = kernel;
    return ANYS_OK;
}
