/* Runs an AOTInductor package, for the CPU or a GPU, on an anystream stream. */
#include "run.h"

#include <err.h>
#include <ftw.h>
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char usage[] =
    "usage: aoti-run [OPTION...] PACKAGE.pt2 INPUT.npy...\n"
    "\n"
    "  --torch FOLDER   Where libtorch.so is, if it is not on the library path\n"
    "  --device NAME    Such as cuda:1; by default the current one of the package's kind\n"
    "  --output FOLDER  Where to write output0.npy and so on; by default here\n";

static request parse(int argc, char **argv) {
    static const struct option options[] = {{"torch", required_argument, NULL, 't'},
                                            {"device", required_argument, NULL, 'd'},
                                            {"output", required_argument, NULL, 'o'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    request asked = {.output_folder = "."};
    int option;
    while ((option = getopt_long(argc, argv, "t:d:o:h", options, NULL)) != -1) {
        if (option == 't')
            asked.torch_folder = optarg;
        else if (option == 'd')
            asked.device = optarg;
        else if (option == 'o')
            asked.output_folder = optarg;
        else
            break;
    }
    if (option != -1 || optind == argc) {
        fputs(usage, option == 'h' ? stdout : stderr);
        exit(option == 'h' ? EXIT_SUCCESS : 2);
    }
    asked.package = argv[optind];
    asked.inputs = argv + optind + 1;
    asked.input_count = (size_t)(argc - optind - 1);
    return asked;
}

/* Returns the child's wait status, having passed `signals` on to it. */
static int wait_for(pid_t child, const sigset_t *signals) {
    int status = 0, caught;
    while (waitpid(child, &status, WNOHANG) == 0)
        if (sigwait(signals, &caught) == 0 && caught != SIGCHLD)
            kill(child, caught);
    return status;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    return remove(path);
}

/* A package is native code, which can crash. So it runs in a child, and this process is sure to be
 * there to say so and to clean up. */
int main(int argc, char **argv) {
    request asked = parse(argc, argv);

    sigset_t signals, before;
    sigemptyset(&signals);
    for (const int *each = (int[]){SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, 0}; *each; each++)
        sigaddset(&signals, *each);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, &before);

    char folder[PATH_MAX];
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/aoti-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(folder))
        err(EXIT_FAILURE, "cannot make %s", folder);

    pid_t child = fork();
    if (child == 0) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        run(&asked, folder);
        return EXIT_SUCCESS;
    }
    if (child < 0)
        warn("cannot start the run");
    int status = child < 0 ? W_EXITCODE(EXIT_FAILURE, 0) : wait_for(child, &signals);
    if (nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS))
        warn("cannot remove %s", folder);
    if (WIFSIGNALED(status))
        errx(EXIT_FAILURE, "the run of %s was ended by a signal: %s", asked.package,
             strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status);
}
