#include "core/module.h"

#include "core/file.h"
#include "core/process.h"
#include "support/elf.h"

#include <search.h>
#include <stdlib.h>

static anys_status dispose(anys_disposal *disposal) {
    const anys_context *context = disposal->context;
    return context->vtable->module_unload(context->native,
                                          ANYS_OWNER(disposal, anys_module, disposal)->native);
}

static void forget(anys_disposal *disposal) {
    anys_module *module = ANYS_OWNER(disposal, anys_module, disposal);
    tdestroy(module->kernels, free);
    free(module);
}

/* `image` is aligned and followed by a zero byte. */
static anys_status load(anys_device *device, const char *image, size_t bytes,
                        anys_module **module) {
    anys_context *context;
    ANYS_TRY(anys_context_get(device, &context));
    ANYS_TRY(anys_device_require(device, ANYS_CAPABILITY_KERNELS));
    if (!bytes)
        return ANYS_FAIL(ANYS_ERROR_BAD_MODULE, "the module is empty");
    if (anys_is_elf(image, bytes) && !anys_elf_is_whole(image, bytes))
        return ANYS_FAIL(ANYS_ERROR_BAD_MODULE, "the module is a truncated ELF file");
    anys_module *loaded = malloc(sizeof *loaded);
    if (!loaded)
        return ANYS_FAIL_NO_MEMORY();
    *loaded = (anys_module){.disposal = {.context = context, .dispose = dispose, .forget = forget}};
    anys_status status =
        context->vtable->module_load(context->native, image, bytes, &loaded->native);
    if (status < 0)
        free(loaded);
    else
        *module = loaded;
    return anys_context_check(context, status);
}

static anys_status load_bytes(anys_device *device, const void *image, size_t bytes,
                              anys_module **module) {
    ANYS_REQUIRE(image);
    ANYS_REQUIRE(module);
    if (bytes > ANYS_MAX_MODULE_BYTES)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "the module has %zu bytes; the limit is %u",
                         bytes, ANYS_MAX_MODULE_BYTES);
    char *copy = malloc(bytes + 1);
    if (!copy)
        return ANYS_FAIL_NO_MEMORY();
    memcpy(copy, image, bytes);
    copy[bytes] = 0;
    anys_status status = load(device, copy, bytes, module);
    free(copy);
    return status;
}

anys_status anys_module_load(anys_device *device, const void *image, size_t bytes,
                             anys_module **module) {
    return ANYS_REPORT(device, load_bytes(device, image, bytes, module));
}

static anys_status load_file(anys_device *device, const char *path, anys_module **module) {
    ANYS_REQUIRE(device);
    ANYS_REQUIRE(path);
    ANYS_REQUIRE(module);
    char *image;
    size_t bytes;
    ANYS_TRY(anys_file_read(path, ANYS_MAX_MODULE_BYTES, &image, &bytes));
    anys_status status = load(device, image, bytes, module);
    free(image);
    return status < 0 ? ANYS_FAIL(status, "%s: %s", path, anys_cause()) : status;
}

anys_status anys_module_load_file(anys_device *device, const char *path, anys_module **module) {
    return ANYS_REPORT(device, load_file(device, path, module));
}

static const anys_device *device_of(const anys_module *module) {
    return module ? module->disposal.context->device : NULL;
}

static anys_status unload(anys_module *module, bool later) {
    if (!module || atomic_load(&module->disposal.context->status) == ANYS_ERROR_FORKED)
        return ANYS_OK;
    return anys_dispose_after_work(&module->disposal, later);
}

anys_status anys_module_unload(anys_module *module) {
    const anys_device *device = device_of(module);
    return ANYS_REPORT(device, unload(module, false));
}

anys_status anys_module_unload_later(anys_module *module) {
    const anys_device *device = device_of(module);
    return ANYS_REPORT(device, unload(module, true));
}

static int by_name(const void *first, const void *second) {
    return strcmp(((const anys_kernel *)first)->name, ((const anys_kernel *)second)->name);
}

static anys_status ask_backend(const anys_module *module, const char *name, anys_kernel **found) {
    anys_context *context = module->disposal.context;
    size_t sizes[ANYS_MAX_ARGUMENTS];
    anys_backend_kernel_info info = {sizeof info, .parameter_count = -1, .parameter_sizes = sizes};
    ANYS_TRY(anys_context_check(
        context, context->vtable->module_kernel(context->native, module->native, name, &info)));

    size_t count = info.parameter_count > 0 ? (size_t)info.parameter_count : 0;
    size_t name_bytes = strlen(name) + 1;
    anys_kernel *kernel = malloc(sizeof *kernel + count * sizeof *sizes + name_bytes);
    if (!kernel)
        return ANYS_FAIL_NO_MEMORY();
    *kernel = (anys_kernel){NULL, context, info.kernel, info.parameter_count};
    memcpy(kernel->parameter_sizes, sizes, count * sizeof *sizes);
    kernel->name = memcpy(kernel->parameter_sizes + count, name, name_bytes);
    *found = kernel;
    return ANYS_OK;
}

static anys_status find_kernel(anys_module *module, const char *name, anys_kernel **kernel) {
    ANYS_REQUIRE(module);
    ANYS_REQUIRE(name);
    ANYS_REQUIRE(kernel);
    ANYS_TRY(anys_context_admit(module->disposal.context));
    anys_process_lock();
    anys_kernel **listed = tfind(&(anys_kernel){.name = name}, &module->kernels, by_name);
    anys_kernel *found = listed ? *listed : NULL;
    anys_process_unlock();
    if (!found) {
        anys_kernel *asked;
        ANYS_TRY(ask_backend(module, name, &asked));
        anys_process_lock();
        listed = tsearch(asked, &module->kernels, by_name);
        found = listed ? *listed : NULL;
        anys_process_unlock();
        if (found != asked)
            free(asked);
        if (!found)
            return ANYS_FAIL_NO_MEMORY();
    }
    *kernel = found;
    return ANYS_OK;
}

anys_status anys_module_kernel(anys_module *module, const char *name, anys_kernel **kernel) {
    return ANYS_REPORT(device_of(module), find_kernel(module, name, kernel));
}
