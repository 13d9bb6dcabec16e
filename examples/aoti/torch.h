/* PyTorch and a compiled model, through their C functions, found at run time. Unless a function
 * returns its failure, that is explained and ends the process. */
#ifndef AOTI_TORCH_H
#define AOTI_TORCH_H

#include "npy.h"

typedef struct torch_tensor torch_tensor;
typedef struct torch_model torch_model;

typedef struct torch_device {
    bool is_gpu;
    uint32_t index;
} torch_device;

/* Call this first. Without a folder, it searches the library path. */
void torch_load(const char *folder);
bool torch_is_rocm(void);

/* An uninitialised tensor with the type, shape and order of `like`. */
torch_tensor *torch_empty(const array *like, torch_device where);
/* Replaces the tensor with a contiguous copy. */
torch_tensor *torch_in_row_order(torch_tensor *tensor, torch_device where);
/* Its type and shape. */
array torch_describe(torch_tensor *tensor);
void *torch_data(torch_tensor *tensor);
void torch_delete(torch_tensor *tensor);

/* One model a process. It looks for its kernels in `cubin_folder`, not where it was compiled. */
torch_model *torch_open(const char *library, const char *cubin_folder, torch_device where);
size_t torch_input_count(torch_model *model);
size_t torch_output_count(torch_model *model);
/* Takes over the inputs. On failure, PyTorch prints its reason. */
bool torch_run(torch_model *model, torch_tensor **inputs, torch_tensor **outputs, void *stream);
void torch_close(torch_model *model);

#endif
