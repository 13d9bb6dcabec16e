/* The CPU's modules, which are shared objects, and their launches. */
#include "backends/cpu/queue.h"
#include "backends/cpu/slots.h"
#include "support/elf.h"

#include <anystream/cpu_kernel.h>

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The loader knows an object by its path, so the descriptor stays open while that path is taken. */
typedef struct cpu_module {
    void *library;
    int file;
    char path[40];
} cpu_module;

static anys_status load(cpu_module *module, const char *image, size_t bytes) {
    for (ssize_t written; bytes; image += written, bytes -= (size_t)written)
        if ((written = write(module->file, image, bytes)) < 0)
            return ANYS_HOST_FAIL(ANYS_ERROR_OUT_OF_MEMORY, "cannot store the module: %s",
                                  strerror(errno));
    /* A debugger opens the path too, and would hang on a descriptor of its own under "self". */
    char process[12] = "self";
    ssize_t length = readlink("/proc/self", process, sizeof process - 1);
    snprintf(module->path, sizeof module->path, "/proc/%.*s/fd/%d", length > 0 ? (int)length : 4,
             process, module->file);
    module->library = dlopen(module->path, RTLD_NOW | RTLD_LOCAL);
    if (!module->library)
        return ANYS_HOST_FAIL(ANYS_ERROR_BAD_MODULE, "the loader refuses the module: %s",
                              dlerror());
    return ANYS_OK;
}

anys_status anys_cpu_load(void *context, const void *image, size_t bytes, void **module) {
    if (!anys_is_elf(image, bytes))
        return ANYS_HOST_FAIL(ANYS_ERROR_BAD_MODULE, "the module is not a shared object");
    cpu_module *loaded = malloc(sizeof *loaded);
    if (!loaded)
        return ANYS_HOST_NO_MEMORY();
    loaded->file = memfd_create("anystream module", MFD_CLOEXEC);
    anys_status status = loaded->file < 0
                             ? ANYS_HOST_FAIL(ANYS_ERROR_OUT_OF_MEMORY,
                                              "cannot store the module: %s", strerror(errno))
                             : load(loaded, image, bytes);
    if (status == ANYS_OK) {
        *module = loaded;
        return ANYS_OK;
    }
    if (loaded->file >= 0)
        close(loaded->file);
    free(loaded);
    return status;
}

anys_status anys_cpu_unload(void *context, void *module) {
    cpu_module *loaded = module;
    dlclose(loaded->library);
    /* Some objects never unload. A later module under the same path would be taken for this one. */
    if (!dlopen(loaded->path, RTLD_NOW | RTLD_NOLOAD))
        close(loaded->file);
    free(loaded);
    return ANYS_OK;
}

anys_status anys_cpu_find_kernel(void *context, void *module, const char *name,
                                 anys_backend_kernel_info *info) {
    const cpu_module *loaded = module;
    /* dlsym also finds data, and the functions of the module's dependencies. */
    void *address = dlsym(loaded->library, name);
    Dl_info place;
    void *symbol = NULL;
    if (!address || !dladdr1(address, &place, &symbol, RTLD_DL_SYMENT) ||
        strcmp(place.dli_fname, loaded->path) != 0 ||
        (symbol && ELF64_ST_TYPE(((ElfW(Sym) *)symbol)->st_info) == STT_OBJECT))
        return ANYS_HOST_FAIL(ANYS_ERROR_NOT_FOUND, "the module has no kernel \"%.256s\"", name);
    info->kernel = address;
    return ANYS_OK;
}

/* One allocation: this, then the values of the arguments, then the shared memory. */
typedef struct cpu_launch {
    anys_cpu_kernel *kernel;
    anys_cpu_block block;
    const void *arguments[];
} cpu_launch;

static void run(const anys_host_call *call, anys_status status) {
    cpu_launch *launch = call->words[0].pointer;
    anys_cpu_block *block = &launch->block;
    for (block->index[2] = 0; block->index[2] < block->grid[2]; block->index[2]++)
        for (block->index[1] = 0; block->index[1] < block->grid[1]; block->index[1]++)
            for (block->index[0] = 0; block->index[0] < block->grid[0]; block->index[0]++)
                launch->kernel(block, launch->arguments);
    free(launch);
}

static size_t aligned(size_t bytes) {
    return (bytes + _Alignof(max_align_t) - 1) & -_Alignof(max_align_t);
}

anys_status anys_cpu_launch(void *context, void *stream, void *kernel, const anys_launch *launch) {
    if (launch->shared_bytes > ANYS_MAX_CPU_SHARED_BYTES)
        return ANYS_HOST_FAIL(ANYS_ERROR_INVALID_ARGUMENT,
                              "%u bytes of shared memory are past the limit of %u",
                              launch->shared_bytes, ANYS_MAX_CPU_SHARED_BYTES);
    size_t header = aligned(sizeof(cpu_launch) + launch->argument_count * sizeof(void *));
    size_t bytes = header + launch->shared_bytes;
    for (uint32_t i = 0; i < launch->argument_count; i++)
        bytes += aligned(launch->argument_sizes[i]);
    cpu_launch *queued = malloc(bytes);
    if (!queued)
        return ANYS_HOST_NO_MEMORY();

    char *next = (char *)queued + header;
    for (uint32_t i = 0; i < launch->argument_count; i++) {
        queued->arguments[i] = memcpy(next, launch->arguments[i], launch->argument_sizes[i]);
        next += aligned(launch->argument_sizes[i]);
    }
    memcpy(&queued->kernel, &kernel, sizeof kernel);
    queued->block = (anys_cpu_block){sizeof queued->block, .shared_bytes = launch->shared_bytes,
                                     .shared = launch->shared_bytes ? next : NULL};
    memcpy(queued->block.grid, launch->grid, sizeof launch->grid);
    memcpy(queued->block.threads, launch->block, sizeof launch->block);

    anys_status status = anys_cpu_queue_add(stream, &(anys_host_call){run, {{.pointer = queued}}});
    if (status < 0)
        free(queued);
    return status; /* NOLINT(clang-analyzer-unix.Malloc): the queued call owns it */
}
