/* anystream trace: runs a program with a timeline, and says what its streams did. */
#include "cli/command.h"
#include "files.h"
#include "program.h"
#include "report.h"
#include "support/clock.h"
#include "trace/format.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_FILE "anystream-trace.json"

typedef struct report {
    bool as_json;
    json_writer json;
    size_t printed, failed;
} report;

static void begin_report(report *self, const ending *end) {
    if (!self->as_json)
        return;
    json_begin_object(&self->json, NULL);
    if (end)
        json_unsigned(&self->json, "exit_status", (uint64_t)end->status);
    json_begin_array(&self->json, "timelines");
}

static void report_file(report *self, const char *path, uint64_t ended_ns) {
    summary figures;
    bool good = summary_read(&figures, path, ended_ns);
    if (good && self->as_json)
        write_summary(&self->json, &figures, path);
    else if (good)
        print_summary(&figures, path);
    self->printed += good;
    self->failed += !good;
    summary_free(&figures);
}

static int end_report(report *self) {
    if (self->as_json) {
        json_end_array(&self->json);
        json_end_object(&self->json);
    } else if (self->printed) {
        printf("\nOpen the file%s at https://ui.perfetto.dev\n", self->printed > 1 ? "s" : "");
    }
    return self->failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int read_files(report *self, char **paths) {
    begin_report(self, NULL);
    for (; *paths; paths++)
        report_file(self, *paths, 0);
    return end_report(self);
}

static int trace_program(report *self, char **words, const char *path) {
    run_files files;
    if (!files_claim(&files, path))
        return EXIT_FAILURE;
    setenv(ANYS_TRACE_VARIABLE, files.path, 1);
    ending end = run_program(words, self->as_json);
    uint64_t ended_ns = anys_now();
    file_list written = files_collect(&files, end.process);
    if (end.process && !written.count)
        complain("%s wrote no timeline: it never used anystream, or did not get ANYS_TRACE%s",
                 words[0], access(path, F_OK) == 0 ? "; the file is an earlier run's" : "");
    begin_report(self, &end);
    for (size_t i = 0; i < written.count; i++)
        /* A hung program writes nothing more, so only we know how long it hung. */
        report_file(self, written.files[i].path, written.count == 1 ? ended_ns : 0);
    file_list_free(&written);
    int status = end_report(self);
    if (end.signal && fflush(stdout) == 0)
        die_of(end.signal);
    return end.status ? end.status : status;
}

static bool is_timeline(const char *word) {
    const char *extension = strrchr(word, '.');
    return extension && strcmp(extension, ".json") == 0 && access(word, X_OK) != 0;
}

static int run_trace(char **arguments) {
    static const struct option options[] = {
        {"help", no_argument, .val = 'h'},
        {"json", no_argument, .val = 'j'},
        {"output", required_argument, .val = 'o'},
        {"read", no_argument, .val = 'r'},
        {0},
    };
    report self = {0};
    const char *output = NULL;
    char **operands = arguments; /* gathered over the words that have been read */
    size_t count = 0;
    bool reads = false;
    for (int option; (option = next_option(&trace_command, arguments, options));) {
        if (option == BAD_OPTION)
            return EXIT_USAGE;
        if (option == 'h')
            return print_command_help(&trace_command);
        if (option == 'o' && !*(output = optarg))
            return usage_error(&trace_command, "-o needs a file's name");
        self.as_json |= option == 'j';
        reads |= option == 'r' || (option == OPERAND && is_timeline(optarg));
        if (option == OPERAND && !reads)
            return trace_program(&self, arguments + optind - 2, output ? output : DEFAULT_FILE);
        if (option == OPERAND)
            operands[count++] = optarg;
    }
    if (!count)
        return usage_error(&trace_command, "name a %s", reads ? "file to read" : "program to run");
    if (output)
        return usage_error(&trace_command, "-o is for running a program, not for reading \"%s\"",
                           operands[0]);
    operands[count] = NULL;
    return read_files(&self, operands);
}

const command trace_command = {
    .name = "trace",
    .synopsis = "[OPTIONS] [--] COMMAND...",
    .summary = "Run a program with a timeline, and show how its streams overlapped and waited",
    .options = "  -o, --output FILE  Write the timeline here; default " DEFAULT_FILE "\n"
               "                     Other processes get their id before the extension\n"
               "  --json             Print JSON; the program's output goes to standard error\n"
               "  --read FILE...     Run nothing, and sum up these timelines; implied by *.json\n",
    .letters = "ho:",
    .runs_a_program = true,
    .run = run_trace,
};
