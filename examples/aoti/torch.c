#include "torch.h"

#include <dlfcn.h>
#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* PyTorch's headers for these are C++. Those that can fail return 0 on success. */
static struct {
    int32_t (*device_type_cpu)(void), (*device_type_cuda)(void);
    int32_t (*empty_strided)(int64_t rank, const int64_t *sizes, const int64_t *strides,
                             int32_t type, int32_t device_type, int32_t index, torch_tensor **made);
    int32_t (*copy_)(torch_tensor *to, torch_tensor *from, int32_t non_blocking);
    int32_t (*get_dim)(torch_tensor *tensor, int64_t *rank);
    int32_t (*get_sizes)(torch_tensor *tensor, int64_t **sizes);
    int32_t (*get_dtype)(torch_tensor *tensor, int32_t *type);
    int32_t (*get_data_ptr)(torch_tensor *tensor, void **data);
    int32_t (*delete_tensor_object)(torch_tensor *tensor);
} shim;

static struct {
    int32_t (*CreateWithDevice)(torch_model **model, size_t instances, const char *device,
                                const char *cubin_folder);
    int32_t (*GetNumInputs)(torch_model *model, size_t *count);
    int32_t (*GetNumOutputs)(torch_model *model, size_t *count);
    int32_t (*Run)(torch_model *model, torch_tensor **inputs, size_t input_count,
                   torch_tensor **outputs, size_t output_count, void *stream, void *executor);
    int32_t (*Delete)(torch_model *model);
} container;

static void *libtorch;

static void *find(void *library, const char *name) {
    void *function = dlsym(library, name);
    if (!function)
        errx(EXIT_FAILURE, "%s", dlerror());
    return function;
}

#define BIND_SHIM(name) (*(void **)&shim.name = find(libtorch, "aoti_torch_" #name))
#define BIND_CONTAINER(library, name) \
    (*(void **)&container.name = find(library, "AOTInductorModelContainer" #name))

static void check(int32_t failed, const char *what) {
    if (failed)
        errx(EXIT_FAILURE, "cannot %s; PyTorch's reason is above", what);
}

void torch_load(const char *folder) {
    char path[PATH_MAX], real[PATH_MAX];
    snprintf(path, sizeof path, "%s%slibtorch.so", folder ? folder : "", folder ? "/" : "");
    /* Conda's is a link, and finds its own libraries only from where it really is. */
    libtorch = dlopen(folder && realpath(path, real) ? real : path, RTLD_LAZY | RTLD_GLOBAL);
    if (!libtorch)
        errx(EXIT_FAILURE, "%s; give --torch the lib folder of the torch package", dlerror());
    BIND_SHIM(device_type_cpu);
    BIND_SHIM(device_type_cuda);
    BIND_SHIM(empty_strided);
    BIND_SHIM(copy_);
    BIND_SHIM(get_dim);
    BIND_SHIM(get_sizes);
    BIND_SHIM(get_dtype);
    BIND_SHIM(get_data_ptr);
    BIND_SHIM(delete_tensor_object);
}

bool torch_is_rocm(void) {
    return dlopen("libtorch_hip.so", RTLD_LAZY | RTLD_NOLOAD);
}

static int32_t code_of(const element_type *type) {
    char name[64];
    int32_t (*code)(void);
    snprintf(name, sizeof name, "aoti_torch_dtype_%s", type->name);
    *(void **)&code = find(libtorch, name);
    return code();
}

torch_tensor *torch_empty(const array *like, torch_device where) {
    int64_t strides[MAX_RANK];
    uint64_t stride = 1;
    for (int64_t i = 0; i < like->rank; i++) {
        int64_t axis = like->by_columns ? i : like->rank - 1 - i;
        strides[axis] = (int64_t)stride;
        stride *= (uint64_t)like->sizes[axis];
    }
    torch_tensor *tensor;
    check(shim.empty_strided(like->rank, like->sizes, strides, code_of(like->type),
                             where.is_gpu ? shim.device_type_cuda() : shim.device_type_cpu(),
                             (int32_t)where.index, &tensor),
          "allocate a tensor");
    return tensor;
}

torch_tensor *torch_in_row_order(torch_tensor *tensor, torch_device where) {
    array shape = torch_describe(tensor);
    torch_tensor *ordered = torch_empty(&shape, where);
    check(shim.copy_(ordered, tensor, false), "copy a tensor");
    torch_delete(tensor);
    return ordered;
}

array torch_describe(torch_tensor *tensor) {
    array shape = {.type = element_types};
    int64_t *sizes = NULL;
    int32_t code = 0;
    if (!tensor)
        errx(EXIT_FAILURE, "an output is no tensor");
    check(shim.get_dim(tensor, &shape.rank) || shim.get_sizes(tensor, &sizes) ||
              shim.get_dtype(tensor, &code),
          "describe a tensor");
    while (shape.type->name && code_of(shape.type) != code)
        shape.type++;
    if (!shape.type->name || shape.rank > MAX_RANK)
        errx(EXIT_FAILURE, "an output has a type or rank that .npy cannot hold");
    for (int64_t i = 0; i < shape.rank; i++)
        shape.sizes[i] = sizes[i];
    return shape;
}

void *torch_data(torch_tensor *tensor) {
    void *data;
    check(shim.get_data_ptr(tensor, &data), "reach a tensor's data");
    return data;
}

void torch_delete(torch_tensor *tensor) {
    check(shim.delete_tensor_object(tensor), "free a tensor");
}

torch_model *torch_open(const char *library, const char *cubin_folder, torch_device where) {
    /* Otherwise the model trusts its inputs' shapes and types, and reads out of bounds. */
    setenv("AOTI_RUNTIME_CHECK_INPUTS", "1", true);
    void *compiled = dlopen(library, RTLD_NOW);
    if (!compiled)
        errx(EXIT_FAILURE, "the model is damaged, or for another PyTorch: %s", dlerror());
    BIND_CONTAINER(compiled, CreateWithDevice);
    BIND_CONTAINER(compiled, GetNumInputs);
    BIND_CONTAINER(compiled, GetNumOutputs);
    BIND_CONTAINER(compiled, Run);
    BIND_CONTAINER(compiled, Delete);

    char device[32] = "cpu";
    if (where.is_gpu)
        snprintf(device, sizeof device, "cuda:%u", where.index);
    torch_model *model;
    check(container.CreateWithDevice(&model, 1, device, cubin_folder), "set the model up");
    return model;
}

size_t torch_input_count(torch_model *model) {
    size_t count;
    check(container.GetNumInputs(model, &count), "count the inputs");
    return count;
}

size_t torch_output_count(torch_model *model) {
    size_t count;
    check(container.GetNumOutputs(model, &count), "count the outputs");
    return count;
}

/* Any counts but the model's own would abort the process. */
bool torch_run(torch_model *model, torch_tensor **inputs, torch_tensor **outputs, void *stream) {
    return container.Run(model, inputs, torch_input_count(model), outputs,
                         torch_output_count(model), stream, NULL) == 0;
}

void torch_close(torch_model *model) {
    check(container.Delete(model), "free the model");
}
