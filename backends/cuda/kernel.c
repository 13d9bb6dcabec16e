/* CUDA's modules and launches. */
#include "backends/cuda/slots.h"

#include "support/elf.h"

#define FATBIN_MAGIC 0xBA55ED50U

/* The driver takes no size, and would read past the end of a fatbin that was cut short. */
static bool is_truncated_fatbin(const void *image, size_t bytes) {
    struct {
        uint32_t magic;
        uint16_t version, header_bytes;
        uint64_t payload_bytes;
    } header = {0};
    memcpy(&header, image, bytes < sizeof header ? bytes : sizeof header);
    return header.magic == FATBIN_MAGIC &&
           (bytes < sizeof header ||
            !anys_range_fits(header.header_bytes, header.payload_bytes, bytes));
}

static anys_status load(const void *image, CUmodule *module) {
    char log[768] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)(sizeof log - 1)};
    CUresult result =
        driver.cuModuleLoadDataEx(module, image, ANYS_COUNT(options), options, values);
    anys_status status = cuda_status(result, "cuModuleLoadDataEx");
    if (status < 0 && log[0])
        return ANYS_HOST_FAIL(status, "cuModuleLoadDataEx: %s (CUresult %d)", log, (int)result);
    return status;
}

anys_status cuda_load(void *context, const void *image, size_t bytes, void **module) {
    if (is_truncated_fatbin(image, bytes))
        return ANYS_HOST_FAIL(ANYS_ERROR_BAD_MODULE, "the module is a truncated fatbin");
    CUDA_RETURN(context, CUDA_BOTH, load(image, (CUmodule *)module));
}

anys_status cuda_unload(void *context, void *module) {
    CUDA_RETURN(context, CUDA_BOTH, CU(cuModuleUnload, module));
}

static anys_status read_parameters(CUfunction function, anys_backend_kernel_info *info) {
    CUresult result = CUDA_SUCCESS;
    for (size_t count = 0, offset; count < ANYS_MAX_ARGUMENTS && result == CUDA_SUCCESS; count++) {
        result = driver.cuFuncGetParamInfo(function, count, &offset, &info->parameter_sizes[count]);
        /* Asking past the last parameter is the only way to count them. */
        if (result == CUDA_ERROR_INVALID_VALUE)
            info->parameter_count = (int64_t)count;
    }
    /* Any other refusal means that the driver cannot tell. */
    bool failed = result == CUDA_ERROR_OUT_OF_MEMORY || result == CUDA_ERROR_UNKNOWN;
    return failed ? cuda_fail(result, "cuFuncGetParamInfo") : ANYS_OK;
}

/* Without this, a launch is refused more than 48 KiB whatever the device has. */
static anys_status allow_all_shared_memory(CUdevice device, CUfunction function) {
    int most, fixed;
    ANYS_TRY(CU(cuDeviceGetAttribute, &most, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
                device));
    ANYS_TRY(CU(cuFuncGetAttribute, &fixed, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function));
    return CU(cuFuncSetAttribute, function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
              most - fixed);
}

static anys_status find_kernel(CUdevice device, CUmodule module, const char *name,
                               anys_backend_kernel_info *info) {
    CUfunction function;
    CUresult result = driver.cuModuleGetFunction(&function, module, name);
    if (result == CUDA_ERROR_NOT_FOUND || (result != CUDA_SUCCESS && !*name))
        return anys_host_no_kernel(name);
    ANYS_TRY(cuda_status(result, "cuModuleGetFunction"));
    info->kernel = function;
    if (driver.cuFuncGetParamInfo)
        ANYS_TRY(read_parameters(function, info));
    return allow_all_shared_memory(device, function);
}

anys_status cuda_find_kernel(void *context, void *module, const char *name,
                             anys_backend_kernel_info *info) {
    CUDA_RETURN(context, CUDA_BOTH,
                find_kernel(((cuda_context *)context)->device, module, name, info));
}

anys_status cuda_launch(void *context, void *stream, void *kernel, const anys_launch *launch) {
    const uint32_t *grid = launch->grid, *block = launch->block;
    CUDA_RETURN(context, CUDA_CURRENT,
                CU(cuLaunchKernel, kernel, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                   launch->shared_bytes, stream, (void **)launch->arguments, NULL));
}
