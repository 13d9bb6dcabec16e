/* What a subcommand is, and what they all share. Each has a place in main.c's table. */
#ifndef ANYS_CLI_COMMAND_H
#define ANYS_CLI_COMMAND_H

#include <anystream/status.h>

#include <getopt.h>
#include <stdbool.h>
#include <stdio.h>

#define EXIT_USAGE 2

typedef struct command {
    const char *name;
    const char *synopsis; /* what may follow the name */
    const char *summary;
    const char *options; /* lines for --help */
    const char *letters; /* the short options, as for getopt; may be NULL */
    /* Its first operand starts another program's words, so it answers --help by itself. */
    bool runs_a_program;
    /* `arguments` are those after the name, and end with NULL. Returns the exit status. */
    int (*run)(char **arguments);
} command;

extern const command info_command, check_command, time_command, trace_command;

void print_usage(FILE *out, const command *subject);

/* Returns EXIT_SUCCESS. */
int print_command_help(const command *subject);

/* Says what went wrong on standard error, and returns false. */
__attribute__((format(printf, 1, 2))) bool complain(const char *format, ...);

/* reallocarray that ends the command if there is no memory. */
void *resized(void *array, size_t count, size_t size);

/* Makes room for one more, in an array that only ever grows, and only through this. */
void *grown(void *array, size_t count, size_t size);

/* Explains a mistake and returns EXIT_USAGE. `subject` is NULL if no subcommand was chosen. */
__attribute__((format(printf, 2, 3))) int usage_error(const command *subject, const char *format,
                                                      ...);

enum {
    OPERAND = 1,
    BAD_OPTION = '?' /* it has been explained */
};

/* The next option's `val`, one of the above, or 0 at the end. Its text is in `optarg`, and the
 * argument after it is arguments[optind - 1]. */
int next_option(const command *subject, char **arguments, const struct option *options);

/* Explains a failed call of the library on standard error. */
bool succeeded(anys_status status);

/* anys_last_error() without the name of the call, which means nothing to the command's user. */
const char *last_cause(void);

#endif
