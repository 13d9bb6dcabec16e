#include "command.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void print_usage(FILE *out, const command *subject) {
    fprintf(out, "usage: anystream %s %s\n", subject ? subject->name : "COMMAND",
            subject ? subject->synopsis : "[ARGUMENTS]");
}

int print_command_help(const command *subject) {
    print_usage(stdout, subject);
    printf("\n%s.\n\noptions:\n%s", subject->summary, subject->options);
    return EXIT_SUCCESS;
}

__attribute__((format(printf, 1, 0))) static void explain(const char *format, va_list arguments) {
    fputs("anystream: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

bool complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    explain(format, arguments);
    va_end(arguments);
    return false;
}

void *resized(void *array, size_t count, size_t size) {
    array = reallocarray(array, count, size);
    if (!array) {
        complain("out of memory");
        exit(EXIT_FAILURE);
    }
    return array;
}

void *grown(void *array, size_t count, size_t size) {
    bool full = (count & (count - 1)) == 0;
    return full ? resized(array, count ? 2 * count : 1, size) : array;
}

int usage_error(const command *subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    explain(format, arguments);
    va_end(arguments);
    print_usage(stderr, subject);
    fputs("Add --help for more.\n", stderr);
    return EXIT_USAGE;
}

int next_option(const command *subject, char **arguments, const struct option *options) {
    static bool only_operands;    /* after "--" */
    char **words = arguments - 1; /* getopt skips the first, which is the subcommand's name */
    char *word = words[optind];
    int count = 0, option = -1;
    while (words[count])
        count++;
    /* A negative number is for its reader to refuse. */
    bool number = word && word[0] == '-' && isdigit((unsigned char)word[1]);
    if (!only_operands && !number) {
        char letters[16];
        snprintf(letters, sizeof letters, "-:%s", subject->letters ? subject->letters : "");
        option = getopt_long(count, words, letters, options, NULL);
        only_operands = option == -1;
    }
    if (option == -1)
        return words[optind] && (optarg = words[optind++]) ? OPERAND : 0;
    if (option == ':')
        usage_error(subject, "%s needs a value", word);
    else if (option == '?')
        usage_error(subject, "%s does not take \"%s\"", subject->name, word);
    return option == ':' ? BAD_OPTION : option;
}

bool succeeded(anys_status status) {
    return status >= 0 || complain("%s", last_cause());
}

const char *last_cause(void) {
    const char *separator = strstr(anys_last_error(), ": ");
    return separator ? separator + 2 : anys_last_error();
}
