#include "run.h"

#include "npy.h"
#include "package.h"
#include "torch.h"

#include "../must.h"

#include <anystream/anystream.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct job {
    anys_stream *stream;
    void *native; /* the stream's handle, on a GPU */
    torch_device where;
    torch_model *model;
    torch_tensor **inputs, **outputs;
} job;

static anys_device *choose_device(const package *unpacked, const char *name) {
    /* A ROCm build of PyTorch says "cuda" too. */
    const char *backend = unpacked->for_gpu ? (torch_is_rocm() ? "hip" : "cuda") : "cpu";
    anys_device *device;
    if (anys_device_get(name ? name : backend, &device) < 0)
        errx(EXIT_FAILURE, "the package is for %s: %s", backend, anys_last_error());
    if (strcmp(anys_backend_name(anys_device_backend(device)), backend) != 0)
        errx(EXIT_FAILURE, "the package is for %s, not %s", backend, anys_device_name(device));
    return device;
}

static void copy(const job *work, void *to, const void *from, size_t bytes) {
    if (bytes)
        must(anys_stream_copy(work->stream, to, from, bytes));
    must(anys_stream_synchronize(work->stream));
}

static torch_tensor *load_input(const job *work, const char *path) {
    array values = npy_read(path);
    torch_tensor *tensor = torch_empty(&values, work->where);
    copy(work, torch_data(tensor), values.data, array_bytes(&values));
    free(values.data);
    return torch_in_row_order(tensor, work->where);
}

static void save_output(const job *work, size_t index, const char *folder) {
    torch_tensor *tensor = torch_in_row_order(work->outputs[index], work->where);
    array values = torch_describe(tensor);
    array_allocate(&values);
    copy(work, values.data, torch_data(tensor), array_bytes(&values));
    torch_delete(tensor);

    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/output%zu.npy", folder, index);
    npy_write(path, &values);
    free(values.data);
    printf("%s: %s from %s\n", path, values.type->name,
           anys_device_name(anys_stream_device(work->stream)));
}

static anys_status infer(anys_status status, void *user) {
    const job *work = user;
    if (status == ANYS_OK && !torch_run(work->model, work->inputs, work->outputs, work->native))
        return anys_fail(ANYS_ERROR_USER,
                         "the model refused its inputs or failed; PyTorch's reason is above");
    return status;
}

void run(const request *asked, const char *folder) {
    package unpacked;
    if (!package_unpack(asked->package, folder, &unpacked))
        exit(EXIT_FAILURE);
    torch_load(asked->torch_folder);
    anys_device *device = choose_device(&unpacked, asked->device);

    job work = {.where = {unpacked.for_gpu, unpacked.for_gpu ? anys_device_index(device) : 0}};
    work.model = torch_open(unpacked.library, folder, work.where);
    size_t input_count = torch_input_count(work.model);
    size_t output_count = torch_output_count(work.model);
    if (asked->input_count != input_count)
        errx(EXIT_FAILURE, "the model takes %zu input%s, not %zu", input_count,
             input_count == 1 ? "" : "s", asked->input_count);
    if (mkdir(asked->output_folder, 0777) && errno != EEXIST)
        err(EXIT_FAILURE, "cannot make %s", asked->output_folder);
    work.inputs = calloc(input_count + output_count + 1, sizeof(torch_tensor *));
    if (!work.inputs)
        err(EXIT_FAILURE, "cannot list the tensors");
    work.outputs = work.inputs + input_count;

    /* The weights went up on the default stream, which ours does not wait for. */
    must(anys_device_synchronize(device));
    must(anys_stream_create(device, &(anys_stream_options){sizeof(anys_stream_options), "model"},
                            &work.stream));
    /* From here on, PyTorch's own allocations and copies use the stream too. */
    must(anys_stream_enter(work.stream));

    for (size_t i = 0; i < input_count; i++)
        work.inputs[i] = load_input(&work, asked->inputs[i]);
    /* A GPU's model queues its kernels; the CPU's computes in the call, so that is queued. */
    if (unpacked.for_gpu) {
        must(anys_stream_native(work.stream, &work.native));
        must(infer(ANYS_OK, &work));
    } else {
        must(anys_stream_call(work.stream, infer, &work));
    }
    must(anys_stream_synchronize(work.stream));
    for (size_t i = 0; i < output_count; i++)
        save_output(&work, i, asked->output_folder);

    must(anys_stream_leave(work.stream));
    anys_stream_release(work.stream);
    torch_close(work.model);
    free(work.inputs);
}
