#include "program.h"

#include "cli/command.h"
#include "support/macros.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static int start(char **words, bool output_to_stderr, const sigset_t *mask, pid_t *process) {
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawn_file_actions_init(&actions);
    if (output_to_stderr)
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    int error = posix_spawnp(process, words[0], &actions, &attributes, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

/* A terminal sends Ctrl-C to the program too, but may tell only us that it has hung up. */
static bool is_to_pass_on(const siginfo_t *sent, pid_t process) {
    if (sent->si_code == SI_KERNEL)
        return sent->si_signo == SIGHUP;
    return sent->si_signo != SIGCHLD && sent->si_pid != process;
}

static ending await_end(pid_t process, const sigset_t *awaited) {
    int status = 0;
    for (siginfo_t sent; waitpid(process, &status, WNOHANG) == 0;)
        if (sigwaitinfo(awaited, &sent) > 0 && is_to_pass_on(&sent, process))
            kill(process, sent.si_signo);
    /* Our copy of the signal that ended it must not stop the summary. */
    while (sigtimedwait(awaited, NULL, &(struct timespec){0}) > 0) {
    }
    return WIFSIGNALED(status) ? (ending){process, 128 + WTERMSIG(status), WTERMSIG(status)}
                               : (ending){process, WEXITSTATUS(status)};
}

ending run_program(char **words, bool output_to_stderr) {
    static const int numbers[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT,
                                  SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    sigset_t awaited, before;
    sigemptyset(&awaited);
    for (size_t i = 0; i < ANYS_COUNT(numbers); i++)
        sigaddset(&awaited, numbers[i]);
    signal(SIGCHLD, SIG_DFL); /* ignored, it would take the status with it */
    sigprocmask(SIG_BLOCK, &awaited, &before);
    pid_t process;
    int error = start(words, output_to_stderr, &before, &process);
    ending end =
        error ? (ending){.status = error == ENOENT ? 127 : 126} : await_end(process, &awaited);
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (error)
        complain("cannot run \"%s\": %s", words[0], strerror(error));
    else if (end.signal)
        complain("%s was ended by signal %d (%s)", words[0], end.signal, strsignal(end.signal));
    return end;
}

void die_of(int number) {
    prctl(PR_SET_DUMPABLE, 0); /* our core would replace the program's */
    signal(number, SIG_DFL);
    raise(number);
}
