#include "command.h"

#include <anystream/status.h>

#include <stdarg.h>
#include <string.h>

void print_usage(FILE *out, const command *subject) {
    fprintf(out, "usage: anystream %s %s\n", subject ? subject->name : "COMMAND",
            subject ? subject->synopsis : "[ARGUMENTS]");
}

int usage_error(const command *subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("anystream: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    print_usage(stderr, subject);
    fputs("Add --help for more.\n", stderr);
    return EXIT_USAGE;
}

const char *last_cause(void) {
    const char *separator = strstr(anys_last_error(), ": ");
    return separator ? separator + 2 : anys_last_error();
}
