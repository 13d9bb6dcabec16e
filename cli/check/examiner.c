#include "examiner.h"

#include "cli/command.h"
#include "support/clock.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((format(printf, 1, 2))) static conformance_result failure(const char *format, ...) {
    conformance_result result = {CONFORMANCE_FAILED};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.reason, sizeof result.reason, format, arguments);
    va_end(arguments);
    return result;
}

/* A backend's test kernels are in kernels/ beside its plugin, and the CPU's beside the library's
 * own plugins. */
static void find_modules(const anys_device *device, char folder[PATH_MAX]) {
    const char *plugin = anys_backend_plugin(anys_device_backend(device));
    Dl_info library = {.dli_fname = ""};
    dladdr(anys_version(), &library);
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%s", *plugin ? plugin : library.dli_fname);
    snprintf(folder, PATH_MAX, "%s/%skernels", dirname(file),
             *plugin ? "" : ANYS_PLUGIN_FOLDER_NAME "/");
}

static void answer(int channel, conformance_result result) {
    send(channel, &result, sizeof result, MSG_NOSIGNAL);
}

/* A fork has the same addresses, so the parent names a case by its own. */
static _Noreturn void serve(const examiner *exam, int channel) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    anys_device *device;
    if (anys_device_get(exam->device, &device) != ANYS_OK) {
        answer(channel, failure("%s", last_cause()));
        _exit(EXIT_FAILURE);
    }
    if (exam->opened)
        exam->opened(device);
    fflush(stdout);
    answer(channel, (conformance_result){CONFORMANCE_PASSED});

    char folder[PATH_MAX];
    find_modules(device, folder);
    conformance_settings settings = {folder, exam->timeout_ns};
    for (const void *which; recv(channel, &which, sizeof which, MSG_WAITALL) > 0;)
        answer(channel, conformance_run(which, device, &settings));
    exit(EXIT_SUCCESS);
}

/* It is not waited for: a process that is stuck in a driver may never die. */
static void dismiss(examiner *exam) {
    kill(exam->child, SIGKILL);
    close(exam->channel);
    exam->child = 0;
}

/* Longer than conformance_run can take, unless the whole process is stuck. */
static uint64_t patience_ns(const examiner *exam) {
    return 2 * exam->timeout_ns + 5 * ANYS_SECOND;
}

static conformance_result give_up(examiner *exam) {
    dismiss(exam);
    return failure("the process was stuck for %g s", (double)patience_ns(exam) / 1e9);
}

static conformance_result await_exit(examiner *exam, bool expected) {
    int status = 0;
    struct timespec pause = anys_timespec(ANYS_MILLISECOND);
    for (uint64_t start = anys_now(); !waitpid(exam->child, &status, WNOHANG);
         nanosleep(&pause, NULL))
        if (anys_now() - start > patience_ns(exam))
            return give_up(exam);
    close(exam->channel);
    exam->child = 0;
    if (WIFSIGNALED(status))
        return failure("the process crashed: %s", strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) || !expected)
        return failure("the process exited with status %d", WEXITSTATUS(status));
    return (conformance_result){CONFORMANCE_PASSED};
}

static conformance_result await_answer(examiner *exam) {
    struct pollfd channel = {exam->channel, POLLIN};
    if (poll(&channel, 1, (int)(patience_ns(exam) / ANYS_MILLISECOND)) <= 0)
        return give_up(exam);
    conformance_result result;
    if (recv(exam->channel, &result, sizeof result, MSG_WAITALL) != sizeof result)
        return await_exit(exam, false);
    if (result.outcome >= CONFORMANCE_FAILED)
        dismiss(exam);
    return result;
}

conformance_result examiner_start(examiner *exam) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return failure("cannot make a channel to a new process: %s", strerror(errno));
    /* If it were ignored, as a parent can leave it, no child's status could be read. */
    signal(SIGCHLD, SIG_DFL);
    fflush(stdout);
    pid_t child = fork();
    int error = errno;
    close(ends[child != 0]);
    if (child == 0)
        serve(exam, ends[1]);
    if (child < 0) {
        close(ends[0]);
        return failure("cannot start a process: %s", strerror(error));
    }
    exam->child = child;
    exam->channel = ends[0];
    return await_answer(exam);
}

conformance_result examiner_run(examiner *exam, const conformance_case *which) {
    send(exam->channel, &(const void *){which}, sizeof(void *), MSG_NOSIGNAL);
    return await_answer(exam);
}

conformance_result examiner_finish(examiner *exam) {
    shutdown(exam->channel, SHUT_WR);
    return await_exit(exam, true);
}
