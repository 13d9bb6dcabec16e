/* Modules and launches. Entries and their parameters come from the PTX; each is run by the CPU test
 * kernel of the same name, which is linked in. An entry that holds `trap` faults its context. */
#include "driver.h"

#include <anystream/cpu_kernel.h>

#include <dlfcn.h>
#include <stdio.h>

#define MAX_ENTRIES 16
#define MAX_PARAMETERS 16
#define DEFAULT_SHARED_BYTES (48 << 10)

struct CUfunc_st {
    CUmodule module;
    char name[64];
    size_t parameter_count, parameter_sizes[MAX_PARAMETERS];
    unsigned max_shared_bytes;
    bool traps;
    anys_cpu_kernel *code;
};

struct CUmod_st {
    object object;
    size_t entry_count;
    struct CUfunc_st entries[MAX_ENTRIES];
};

static anys_cpu_kernel *code_named(const char *name) {
    Dl_info self;
    dladdr(&counts, &self);
    void *address = dlsym(dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD), name);
    anys_cpu_kernel *code;
    memcpy(&code, &address, sizeof code);
    return code;
}

static bool parse_entry(const char *text, CUfunction entry) {
    const char *body = strchr(text, '{'), *end = body ? strchr(body, '}') : NULL;
    if (!end || sscanf(text, ".entry %63[A-Za-z0-9_$]", entry->name) != 1)
        return false;
    for (const char *at = text; (at = strstr(at + 1, ".param")) && at < body;) {
        char bits[3];
        if (entry->parameter_count == MAX_PARAMETERS ||
            sscanf(at, ".param .%*1[usfb]%2[0-9]", bits) != 1)
            return false;
        entry->parameter_sizes[entry->parameter_count++] = strtoul(bits, NULL, 10) / 8;
    }
    entry->max_shared_bytes = DEFAULT_SHARED_BYTES;
    entry->traps = memmem(body, (size_t)(end - body), "trap;", strlen("trap;"));
    entry->code = code_named(entry->name);
    return entry->traps || entry->code;
}

static bool parse(const char *text, CUmodule module) {
    for (const char *at = text; (at = strstr(at, ".entry")); at++) {
        if (module->entry_count == MAX_ENTRIES)
            return false;
        CUfunction entry = &module->entries[module->entry_count++];
        entry->module = module;
        if (!parse_entry(at, entry))
            return false;
    }
    return module->entry_count && strstr(text, ".target");
}

static void write_log(unsigned count, const CUjit_option *options, void **values) {
    char *log = NULL;
    size_t bytes = 0;
    for (unsigned i = 0; i < count; i++) {
        if (options[i] == CU_JIT_ERROR_LOG_BUFFER)
            log = values[i];
        if (options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
            bytes = (uintptr_t)values[i];
    }
    if (log)
        snprintf(log, bytes, "ptxas fatal : the stand-in cannot parse or run this PTX");
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned option_count,
                            CUjit_option *options, void **values) {
    ENTER();
    CUcontext context;
    TRY(context_current(&context));
    TRY(capture_refuse_unsafe_call());
    REQUIRE(module && image);
    if (!strstr(image, ".version"))
        return CUDA_ERROR_INVALID_IMAGE;
    CUmodule loaded = object_create(MODULE, sizeof *loaded, context);
    if (!parse(image, loaded)) {
        object_destroy(loaded, MODULE);
        write_log(option_count, options, values);
        return CUDA_ERROR_INVALID_PTX;
    }
    engine_await_context_exclusively(context);
    *module = loaded;
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
    ENTER();
    CUcontext context;
    TRY(context_current(&context));
    TRY(capture_refuse_unsafe_call());
    TRY(object_check(module, MODULE));
    engine_await_context_exclusively(module->object.context);
    return object_destroy(module, MODULE);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    ENTER();
    CUcontext context;
    TRY(context_current(&context));
    TRY(object_check(module, MODULE));
    REQUIRE(name && *name);
    for (size_t i = 0; i < module->entry_count; i++) {
        if (strcmp(module->entries[i].name, name) == 0) {
            *function = &module->entries[i];
            return CUDA_SUCCESS;
        }
    }
    return CUDA_ERROR_NOT_FOUND;
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size) {
    ENTER();
    TRY(object_check(function->module, MODULE));
    REQUIRE(index < function->parameter_count);
    for (size_t i = 0, end = 0; i <= index; i++) {
        *size = function->parameter_sizes[i];
        *offset = (end + *size - 1) / *size * *size;
        end = *offset + *size;
    }
    return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
    ENTER();
    TRY(object_check(function->module, MODULE));
    if (attribute != CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)
        die("reading that function attribute is not modelled");
    *value = 0;
    return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    ENTER();
    TRY(object_check(function->module, MODULE));
    if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
        die("setting that function attribute is not modelled");
    REQUIRE(value >= 0 && value <= MAX_SHARED_BYTES);
    function->max_shared_bytes = (unsigned)value;
    return CUDA_SUCCESS;
}

typedef struct launch {
    CUfunction function;
    anys_cpu_block block;
    uint64_t values[MAX_PARAMETERS];
} launch;

static CUresult run_kernel(void *data) {
    const launch *work = data;
    if (work->function->traps)
        return CUDA_ERROR_LAUNCH_FAILED;
    const void *arguments[MAX_PARAMETERS];
    for (size_t i = 0; i < MAX_PARAMETERS; i++)
        arguments[i] = &work->values[i];
    anys_cpu_block block = work->block;
    block.shared = block.shared_bytes ? allocate(block.shared_bytes) : NULL;
    for (block.index[2] = 0; block.index[2] < block.grid[2]; block.index[2]++)
        for (block.index[1] = 0; block.index[1] < block.grid[1]; block.index[1]++)
            for (block.index[0] = 0; block.index[0] < block.grid[0]; block.index[0]++)
                work->function->code(&block, arguments);
    free(block.shared);
    return CUDA_SUCCESS;
}

static bool fits(const anys_cpu_block *shape) {
    static const uint32_t max_grid[] = {INT32_MAX, 65535, 65535}, max_block[] = {1024, 1024, 64};
    for (int axis = 0; axis < 3; axis++)
        if (!shape->grid[axis] || shape->grid[axis] > max_grid[axis] || !shape->threads[axis] ||
            shape->threads[axis] > max_block[axis])
            return false;
    return shape->threads[0] * shape->threads[1] * shape->threads[2] <= MAX_BLOCK_THREADS;
}

static CUresult prepare(const CUDA_KERNEL_NODE_PARAMS *asked, launch *work) {
    CUcontext context;
    CUfunction function = asked->func;
    TRY(context_current(&context));
    TRY(object_check(function->module, MODULE));
    *work =
        (launch){function,
                 {sizeof work->block, .grid = {asked->gridDimX, asked->gridDimY, asked->gridDimZ},
                  .threads = {asked->blockDimX, asked->blockDimY, asked->blockDimZ},
                  .shared_bytes = asked->sharedMemBytes}};
    REQUIRE(fits(&work->block) && asked->sharedMemBytes <= function->max_shared_bytes);
    REQUIRE(!asked->extra && (asked->kernelParams || !function->parameter_count));
    for (size_t i = 0; i < function->parameter_count; i++)
        memcpy(&work->values[i], asked->kernelParams[i], function->parameter_sizes[i]);
    return CUDA_SUCCESS;
}

static const operation kernel = {WORK, .run = run_kernel, .data_bytes = sizeof(launch)};

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **arguments, void **extra) {
    ENTER();
    launch work;
    TRY(prepare(&(CUDA_KERNEL_NODE_PARAMS){function, grid_x, grid_y, grid_z, block_x, block_y,
                                           block_z, shared_bytes, arguments, extra},
                &work));
    TRY(stream_resolve(&stream));
    if (function->module->object.context != stream->object.context)
        return CUDA_ERROR_INVALID_HANDLE;
    return stream_submit(stream, &kernel, &work);
}

CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                              size_t dependency_count, const CUDA_KERNEL_NODE_PARAMS *asked) {
    ENTER();
    launch work;
    TRY(object_check(graph, GRAPH));
    REQUIRE(node && asked && (dependencies || !dependency_count));
    TRY(prepare(asked, &work));
    *node = (CUgraphNode)graph_add_node(&graph->nodes, &kernel, &work);
    return CUDA_SUCCESS;
}
