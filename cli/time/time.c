/* anystream time: reads what to time, and runs the timer on it. */
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/size.h"
#include "report.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXIT_INTERRUPTED (128 + SIGINT)

typedef struct request {
    workload load;
    anys_measure_options options;
    const char *device;
    bool as_json;
    size_t operands;
    const char *copy_option, *kernel_option; /* one that was given, and is for only that work */
} request;

static int index_of(const char *word, const char *const *names) {
    for (int i = 0; names[i]; i++)
        if (strcasecmp(word, names[i]) == 0)
            return i;
    return -1;
}

/* `optarg`, with the next argument if that is its unit. Valid until the next call. */
static const char *with_unit(char **arguments) {
    static char joined[128];
    const char *unit = arguments[optind - 1];
    if (!unit || !is_size_unit(unit) || strlen(optarg) + strlen(unit) + 2 > sizeof joined)
        return optarg;
    optind++;
    snprintf(joined, sizeof joined, "%s %s", optarg, unit);
    return joined;
}

static bool accept_value(const char *what, const char *text, const char *problem) {
    if (problem)
        usage_error(&time_command, "%s \"%s\" %s", what, text, problem);
    return !problem;
}

static bool read_kernel_argument(workload *load, const char *text) {
    if (load->launch.argument_count == ANYS_MAX_ARGUMENTS)
        return accept_value("the argument", text, "is more than a kernel can have");
    kernel_argument *argument = &load->arguments[load->launch.argument_count++];
    return accept_value("the argument", text, parse_kernel_argument(text, argument));
}

static bool read_operand(request *asked, char **arguments) {
    workload *load = &asked->load;
    size_t place = asked->operands++;
    if (place == 0) {
        int kind = index_of(optarg, workload_names);
        load->kind = (workload_kind)kind;
        return accept_value("the work", optarg, kind < 0 ? "is not copy, fill or kernel" : NULL);
    }
    if (load->kind == WORKLOAD_KERNEL && place < 3) {
        *(place == 1 ? &load->file : &load->kernel_name) = optarg;
        return true;
    }
    const char *text = with_unit(arguments);
    if (load->kind == WORKLOAD_KERNEL)
        return read_kernel_argument(load, text);
    if (place > 1)
        return accept_value("the argument", text, "is neither an option nor the size's unit");
    return accept_value("the size", text, parse_size(text, &load->bytes));
}

static bool read_shared(anys_launch *launch, const char *text) {
    size_t bytes = 0;
    const char *problem = strcmp(text, "0") == 0 ? NULL : parse_size(text, &bytes);
    launch->shared_bytes = (uint32_t)bytes;
    return accept_value("--shared", text, bytes > UINT32_MAX ? "is too large" : problem);
}

static bool read_direction(workload *load) {
    int direction = index_of(optarg, direction_names);
    load->direction = (copy_direction)direction;
    return accept_value("--direction", optarg,
                        direction < 0 ? "is not device, upload or download" : NULL);
}

static bool read_option(request *asked, int option, char **arguments) {
    anys_launch *launch = &asked->load.launch;
    switch (option) {
    case OPERAND:
        return read_operand(asked, arguments);
    case 'd':
        asked->device = optarg;
        return true;
    case 'j':
        asked->as_json = true;
        return true;
    case 'c':
        asked->options.flags |= ANYS_MEASURE_COLD_CACHE;
        return true;
    case 'p':
        return accept_value("--precision", optarg, parse_share(optarg, &asked->options.precision));
    case 't':
        return accept_value("--budget", optarg, parse_duration(optarg, &asked->options.budget_ns));
    case 'r':
        asked->copy_option = "--direction";
        return read_direction(&asked->load);
    case 'g':
        asked->kernel_option = "--grid";
        return accept_value("--grid", optarg, parse_shape(optarg, launch->grid));
    case 'b':
        asked->kernel_option = "--block";
        return accept_value("--block", optarg, parse_shape(optarg, launch->block));
    case 's':
        asked->kernel_option = "--shared";
        return read_shared(launch, with_unit(arguments));
    default:
        return false;
    }
}

static int read_request(request *asked, char **arguments) {
    static const struct option options[] = {
        {"device", required_argument, .val = 'd'}, {"json", no_argument, .val = 'j'},
        {"cold", no_argument, .val = 'c'},         {"precision", required_argument, .val = 'p'},
        {"budget", required_argument, .val = 't'}, {"direction", required_argument, .val = 'r'},
        {"grid", required_argument, .val = 'g'},   {"block", required_argument, .val = 'b'},
        {"shared", required_argument, .val = 's'}, {0},
    };
    for (int option; (option = next_option(&time_command, arguments, options));)
        if (!read_option(asked, option, arguments))
            return EXIT_USAGE;

    workload_kind kind = asked->load.kind;
    if (!asked->operands)
        return usage_error(&time_command, "say what to time: copy, fill or kernel");
    if (kind == WORKLOAD_KERNEL && asked->operands < 3)
        return usage_error(&time_command, "give the module's file and the kernel's name");
    if (asked->operands < 2)
        return usage_error(&time_command, "give a size, such as 64MiB");
    if (asked->copy_option && kind != WORKLOAD_COPY)
        return usage_error(&time_command, "%s is only for a copy", asked->copy_option);
    if (asked->kernel_option && kind != WORKLOAD_KERNEL)
        return usage_error(&time_command, "%s is only for a kernel", asked->kernel_option);
    return EXIT_SUCCESS;
}

static _Atomic bool interrupted;

static void note_interrupt(int signal) {
    interrupted = true;
}

/* The CPU's kernels run in this process, and nothing can check their arguments. */
static void explain_crash(int signal) {
    static const char message[] = "\nanystream: the kernel crashed: check its arguments, and that "
                                  "its buffers are large enough for the grid\n";
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_FAILURE);
}

static anys_status show_progress(uint64_t samples, void *user) {
    progress_show("%" PRIu64 " samples so far; Ctrl-C stops", samples);
    return interrupted ? ANYS_ERROR_INTERRUPTED : ANYS_OK;
}

static int measure(request *asked, anys_stream *stream) {
    if (!workload_prepare(&asked->load, stream))
        return EXIT_FAILURE;
    anys_device *device = anys_stream_device(stream);
    if (asked->load.kernel && strcmp(anys_backend_name(anys_device_backend(device)), "cpu") == 0)
        signal(SIGSEGV, explain_crash);
    /* A second Ctrl-C kills, in case the driver is stuck. */
    sigaction(
        SIGINT,
        &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART},
        NULL);

    anys_measure_work work = {sizeof work, workload_queue, .user = &asked->load,
                              .bytes = asked->load.bytes};
    anys_measurement *result;
    anys_status status = anys_measure(stream, &work, &asked->options, &result);
    progress_clear();
    if (status == ANYS_ERROR_INTERRUPTED) {
        complain("interrupted");
        return EXIT_INTERRUPTED;
    }
    if (asked->load.refused || !succeeded(status))
        return EXIT_FAILURE;
    if (asked->as_json)
        write_timing(&asked->load, device, result);
    else
        print_timing(&asked->load, device, &asked->options, result);
    anys_measurement_release(result);
    return EXIT_SUCCESS;
}

static int run_time(char **arguments) {
    static request asked;
    asked.load.launch = (anys_launch){.grid = {1, 1, 1}, .block = {1, 1, 1}};
    asked.options = (anys_measure_options){sizeof asked.options, 0.01, .progress = show_progress};
    if (read_request(&asked, arguments) != EXIT_SUCCESS)
        return EXIT_USAGE;

    anys_device *device;
    anys_stream *stream;
    if (!succeeded(anys_device_get(asked.device, &device)) ||
        !succeeded(anys_stream_create(device, NULL, &stream)))
        return EXIT_FAILURE;
    int status = measure(&asked, stream);
    anys_stream_release(stream);
    return status;
}

const command time_command = {
    .name = "time",
    .synopsis = "{copy SIZE | fill SIZE | kernel FILE NAME [TYPE:VALUE...]} [OPTIONS]",
    .summary = "Measure the device's time for a copy, a fill or a kernel",
    .options =
        "  --device NAME      Such as cpu or cuda:1; default $ANYS_DEVICE, else a GPU\n"
        "  --json             Print one JSON object\n"
        "  --cold             Overwrite the device's cache before each sample\n"
        "  --precision SHARE  Stop once the median is known this well; default 1%\n"
        "  --budget TIME      Or after sampling for this long; default 500ms\n"
        "  --direction WAY    A copy's: device (the default), upload or download\n"
        "  --grid SHAPE       A kernel's blocks, such as 1024 or 32x32; default 1\n"
        "  --block SHAPE      The threads in each block; default 1\n"
        "  --shared SIZE      The dynamic shared memory of each block\n"
        "\nA SIZE is like 4096, 0x1000, 1_000, 1e6, 64M or 1.5 GiB. K, M, G, T and KiB to\n"
        "TiB count in 1024s, and kB to TB in 1000s, in any letter case.\n"
        "\nA TYPE is i8 to i64, u8 to u64, f32, f64, or buffer: device memory of that SIZE,\n"
        "zeroed once. For example:\n"
        "  anystream time kernel k.ptx scale buffer:4M f32:0.5 --grid 4096 --block 256\n",
    .run = run_time,
};
