/* Modules and kernels. The SPIR-V gives names and parameters, and ZE_TEST_KERNELS the code. */
#include "tests/ze/driver/state.h"

#include <dlfcn.h>

#define SPIRV_VERSION_WORD 1
#define NEWEST_SPIRV 0x00010400

struct _ze_module_handle_t {
    ze_context_handle_t context;
    size_t bytes, kernels;
    uint32_t image[];
};

struct _ze_kernel_handle_t {
    ze_module_handle_t module;
    spirv_signature signature;
    launch next; /* keeps its arguments from one launch to the next, as Intel's does */
    size_t queued_uses;
};

ze_result_t zeModuleCreate(ze_context_handle_t context, ze_device_handle_t device,
                           const ze_module_desc_t *wanted, ze_module_handle_t *module,
                           ze_module_build_log_handle_t *log) {
    bool is_spirv = wanted->format == ZE_MODULE_FORMAT_IL_SPIRV;
    REQUIRE(!is_spirv || !spirv_flaw(wanted->pInputModule, wanted->inputSize),
            "Intel's compiler may end the process on such SPIR-V");
    bool too_new =
        is_spirv && ((const uint32_t *)wanted->pInputModule)[SPIRV_VERSION_WORD] > NEWEST_SPIRV;
    if (log)
        *log = (ze_module_build_log_handle_t)strdup(too_new ? "unsupported SPIR-V version number"
                                                            : "");
    REFUSE_IF(!is_spirv, INVALID_NATIVE_BINARY);
    REFUSE_IF(too_new, MODULE_BUILD_FAILURE);
    *module = new_object(MODULE, sizeof **module + wanted->inputSize);
    **module = (struct _ze_module_handle_t){context, wanted->inputSize};
    memcpy((*module)->image, wanted->pInputModule, wanted->inputSize);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleBuildLogGetString(ze_module_build_log_handle_t log, size_t *bytes, char *text) {
    if (text)
        memcpy(text, log, *bytes);
    *bytes = strlen((const char *)log) + 1;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleBuildLogDestroy(ze_module_build_log_handle_t log) {
    free(log);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleDestroy(ze_module_handle_t module) {
    LOCKED;
    REQUIRE(!module->kernels, "the module still has kernels");
    free_object(module);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelCreate(ze_module_handle_t module, const ze_kernel_desc_t *wanted,
                           ze_kernel_handle_t *kernel) {
    struct _ze_kernel_handle_t made = {module};
    REFUSE_IF(
        !spirv_read_signature(module->image, module->bytes, wanted->pKernelName, &made.signature),
        INVALID_KERNEL_NAME);
    REQUIRE(made.signature.count <= MAX_ARGUMENTS, "too many parameters for this driver");
    void *code = dlopen(getenv("ZE_TEST_KERNELS"), RTLD_NOW);
    void *function = code ? dlsym(code, wanted->pKernelName) : NULL;
    memcpy(&made.next.function, &function, sizeof function);
    LOCKED;
    module->kernels++;
    *kernel = memcpy(new_object(KERNEL, sizeof made), &made, sizeof made);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelDestroy(ze_kernel_handle_t kernel) {
    LOCKED;
    REQUIRE(!kernel->queued_uses, "a list still uses the kernel");
    kernel->module->kernels--;
    free_object(kernel);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelGetProperties(ze_kernel_handle_t kernel, ze_kernel_properties_t *about) {
    about->numKernelArgs = kernel->signature.count;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSetIndirectAccess(ze_kernel_handle_t kernel,
                                      ze_kernel_indirect_access_flags_t flags) {
    return ZE_RESULT_SUCCESS;
}

/* These two take no lock, so that a sanitizer sees a caller that lacks one. */
ze_result_t zeKernelSetGroupSize(ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z) {
    REFUSE_IF(!x || !y || !z, INVALID_ARGUMENT);
    REFUSE_IF((uint64_t)x * y * z > GROUP_THREADS, INVALID_GROUP_SIZE_DIMENSION);
    memcpy(kernel->next.block.threads, (uint32_t[]){x, y, z}, sizeof kernel->next.block.threads);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSetArgumentValue(ze_kernel_handle_t kernel, uint32_t index, size_t bytes,
                                     const void *value) {
    REFUSE_IF(index >= kernel->signature.count, INVALID_KERNEL_ARGUMENT_INDEX);
    struct spirv_parameter parameter = kernel->signature.parameters[index];
    if (parameter.kind == SPIRV_LOCAL) {
        REQUIRE(!value && bytes && bytes <= LOCAL_BYTES, "local memory takes a size alone");
        kernel->next.block.shared_bytes = (uint32_t)bytes;
        return ZE_RESULT_SUCCESS;
    }
    REQUIRE(value && (!parameter.bytes || bytes == parameter.bytes),
            "Intel's driver would misread the value");
    REFUSE_IF(bytes > MAX_ARGUMENT_BYTES, INVALID_KERNEL_ARGUMENT_SIZE);
    memcpy(kernel->next.values[index], value, bytes);
    return ZE_RESULT_SUCCESS;
}

static void run_blocks(const command *queued) {
    static _Alignas(max_align_t) char local[LOCAL_BYTES];
    const launch *what = queued->launch;
    const void *arguments[MAX_ARGUMENTS];
    for (size_t i = 0; i < MAX_ARGUMENTS; i++)
        arguments[i] = what->values[i];
    anys_cpu_block at = what->block;
    at.size = sizeof at;
    at.shared = local;
    for (at.index[2] = 0; at.index[2] < at.grid[2]; at.index[2]++)
        for (at.index[1] = 0; at.index[1] < at.grid[1]; at.index[1]++)
            for (at.index[0] = 0; at.index[0] < at.grid[0]; at.index[0]++)
                what->function(&at, arguments);
}

ze_result_t zeCommandListAppendLaunchKernel(ze_command_list_handle_t list,
                                            ze_kernel_handle_t kernel, const ze_group_count_t *grid,
                                            ze_event_handle_t signal, uint32_t wait_count,
                                            ze_event_handle_t *waits) {
    LOCKED;
    REQUIRE(kernel->module->context == list->context, "the kernel is of another context");
    REQUIRE(list->made_as.ordinal == 1, "the list is of the copy group");
    REQUIRE(kernel->next.function, "ZE_TEST_KERNELS lacks the kernel");
    command queued = {.run = run_blocks, .uses = {[MAX_ARGUMENTS] = &kernel->queued_uses}};
    for (uint32_t i = 0; i < kernel->signature.count; i++) {
        void *pointer;
        memcpy(&pointer, kernel->next.values[i], sizeof pointer);
        if (kernel->signature.parameters[i].kind != SPIRV_POINTER || !pointer)
            continue;
        allocation *found = find_allocation(list->context, pointer);
        REQUIRE(found, "an argument points to memory that the context does not know");
        queued.uses[i] = &found->queued_uses;
    }
    queued.launch = memcpy(new_object(PLAIN, sizeof(launch)), &kernel->next, sizeof(launch));
    memcpy(queued.launch->block.grid, grid, sizeof queued.launch->block.grid);
    ze_result_t result = append(list, queued, signal, wait_count, waits);
    if (result != ZE_RESULT_SUCCESS)
        free_object(queued.launch);
    return result;
}
