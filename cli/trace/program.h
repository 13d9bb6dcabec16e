/* Running another program as if it stood in our place. */
#ifndef ANYS_CLI_TRACE_PROGRAM_H
#define ANYS_CLI_TRACE_PROGRAM_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct ending {
    pid_t process; /* 0 if it could not be started, which has been explained */
    int status;    /* as a shell gives it */
    int signal;    /* that killed it, or 0 */
} ending;

/* Looks words[0] up in $PATH. While it runs, signals that would end us go to it. */
ending run_program(char **words, bool output_to_stderr);

/* Dies of the signal too, which is how a shell's loop knows to stop at Ctrl-C. */
void die_of(int number);

#endif
