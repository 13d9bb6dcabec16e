/* Executables and their kernels. */
#include "tests/hip/hsa/stand_in.h"

#include "backends/hip/metadata.h"

#include <anystream/cpu_kernel.h>

#include <dlfcn.h>

#define MAX_PARAMETERS 16

typedef struct code_object {
    const void *start;
    size_t bytes;
} code_object;

typedef struct kernel {
    char descriptor[256]; /* HIP reads it; zeros ask for nothing */
    struct kernel *next;
    char *name;
    int64_t parameter_count;
    size_t offsets[MAX_PARAMETERS];
} kernel;

typedef struct executable {
    code_object code;
    kernel *kernels;
} executable;

hsa_status_t hsa_code_object_reader_create_from_memory(const void *start, size_t size,
                                                       hsa_code_object_reader_t *reader) {
    code_object *code = zeroed(sizeof *code);
    *code = (code_object){start, size};
    reader->handle = (uint64_t)code;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t reader) {
    free((code_object *)reader.handle);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t profile,
                                       hsa_default_float_rounding_mode_t rounding,
                                       const char *options, hsa_executable_t *handle) {
    handle->handle = (uint64_t)zeroed(sizeof(executable));
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_load_agent_code_object(hsa_executable_t handle, hsa_agent_t agent,
                                                   hsa_code_object_reader_t reader,
                                                   const char *options,
                                                   hsa_loaded_code_object_t *loaded) {
    ((executable *)handle.handle)->code = *(code_object *)reader.handle;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_destroy(hsa_executable_t handle) {
    executable *destroyed = (executable *)handle.handle;
    for (kernel *each = destroyed->kernels, *next; each; each = next) {
        next = each->next;
        free(each->name);
        free(each);
    }
    free(destroyed);
    return HSA_STATUS_SUCCESS;
}

/* HIP asks for each kernel's descriptor, NAME.kd, while it loads the code object. */
hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t handle, const char *symbol_name,
                                               const hsa_agent_t *agent,
                                               hsa_executable_symbol_t *symbol) {
    executable *owner = (executable *)handle.handle;
    kernel *found = zeroed(sizeof *found);
    size_t sizes[MAX_PARAMETERS];
    found->name = strndup(symbol_name, strcspn(symbol_name, "."));
    found->parameter_count = hip_kernel_parameters(
        owner->code.start, owner->code.bytes, found->name, MAX_PARAMETERS, sizes, found->offsets);
    found->next = owner->kernels;
    owner->kernels = found;
    symbol->handle = (uint64_t)found;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t executable_symbol,
                                            hsa_executable_symbol_info_t attribute, void *value) {
    if (attribute == HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT)
        ANSWER(uint64_t, executable_symbol.handle);
    if (attribute == HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK)
        ANSWER(bool, false);
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

static void *cpu_module;

static void load_cpu_module(void) {
    const char *path = getenv("HSA_STAND_IN_KERNELS");
    if (!path || !(cpu_module = dlopen(path, RTLD_NOW)))
        give_up("$HSA_STAND_IN_KERNELS names no module for the CPU");
}

static void run_on_cpu(const char *name, const hsa_kernel_dispatch_packet_t *packet,
                       const void *const *arguments) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_cpu_module);
    anys_cpu_kernel *run;
    *(void **)&run = dlsym(cpu_module, name);
    if (!run)
        give_up("the kernel %s is not modelled", name);

    anys_cpu_block block = {
        .size = sizeof block,
        .grid = {packet->grid_size_x / packet->workgroup_size_x,
                 packet->grid_size_y / packet->workgroup_size_y,
                 packet->grid_size_z / packet->workgroup_size_z},
        .threads = {packet->workgroup_size_x, packet->workgroup_size_y, packet->workgroup_size_z},
        .shared_bytes = packet->group_segment_size,
        .shared = zeroed(packet->group_segment_size + 1)};
    for (block.index[2] = 0; block.index[2] < block.grid[2]; block.index[2]++)
        for (block.index[1] = 0; block.index[1] < block.grid[1]; block.index[1]++)
            for (block.index[0] = 0; block.index[0] < block.grid[0]; block.index[0]++)
                run(&block, arguments);
    free(block.shared);
}

void kernel_run(const hsa_kernel_dispatch_packet_t *packet) {
    const kernel *launched = (const kernel *)packet->kernel_object;
    if (launched->parameter_count < 0)
        give_up("the parameters of %s are unknown", launched->name);
    const void *arguments[MAX_PARAMETERS];
    for (int64_t i = 0; i < launched->parameter_count; i++)
        arguments[i] = (const char *)packet->kernarg_address + launched->offsets[i];
    blit_kernel *blit = blit_find(launched->name, launched->parameter_count);
    if (blit)
        blit(arguments);
    else
        run_on_cpu(launched->name, packet, arguments);
}
