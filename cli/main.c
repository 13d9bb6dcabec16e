/* The anystream command: chooses a subcommand, and sees that its output was written. */
#include "command.h"

#include <anystream/base.h>

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const command *const commands[] = {&info_command, &check_command, &time_command,
                                          &trace_command, NULL};

static bool is_help(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static int print_help(void) {
    print_usage(stdout, NULL);
    puts("\nStreams and events on any device.\n\ncommands:");
    for (const command *const *each = commands; *each; each++)
        printf("  %-12s%s\n", (*each)->name, (*each)->summary);
    puts("\noptions:\n"
         "  -h, --help  Show this help, or after a command, that command's\n"
         "  --version   Show the library's version");
    return EXIT_SUCCESS;
}

static int run(const command *chosen, char **arguments) {
    for (char **word = arguments; *word && strcmp(*word, "--") != 0; word++)
        if (is_help(*word) && !chosen->runs_a_program)
            return print_command_help(chosen);
    return chosen->run(arguments);
}

static int dispatch(char **arguments) {
    const char *word = arguments[0];
    if (!word)
        return usage_error(NULL, "name a command, such as \"info\"");
    if (is_help(word) || strcmp(word, "help") == 0)
        return print_help();
    if (strcmp(word, "--version") == 0) {
        printf("anystream %s\n", anys_version());
        return EXIT_SUCCESS;
    }
    for (const command *const *each = commands; *each; each++)
        if (strcmp(word, (*each)->name) == 0)
            return run(*each, arguments + 1);
    return usage_error(NULL, "unknown %s \"%s\"", word[0] == '-' ? "option" : "command", word);
}

int main(int argc, char **argv) {
    int status = dispatch(argv + (argc > 0));
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    complain("cannot write the output: %s", strerror(errno));
    return EXIT_FAILURE;
}
