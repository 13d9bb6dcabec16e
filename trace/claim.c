#include "trace/claim.h"

#include "core/error.h"
#include "trace/format.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static FILE *open_about(int process, const char *what) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", process, what);
    return fopen(path, "re");
}

static bool was_started_with(int process, const char *value) {
    static const char prefix[] = ANYS_TRACE_VARIABLE "=";
    FILE *environment = open_about(process, "environ");
    if (!environment)
        return false;
    char *entry = NULL;
    bool found = false;
    for (size_t room = 0; !found && getdelim(&entry, &room, '\0', environment) > 0;)
        found = strncmp(entry, prefix, strlen(prefix)) == 0 &&
                strcmp(entry + strlen(prefix), value) == 0;
    free(entry);
    (void)fclose(environment);
    return found;
}

/* Names the run after the process, by its id and start time. Returns its parent, or 0. */
static int name_run(anys_claim *claim, int process) {
    char line[1024] = "", parent[16] = "0", started[24] = "";
    FILE *status = open_about(process, "stat");
    const char *name_end =
        status && fread(line, 1, sizeof line - 1, status) ? strrchr(line, ')') : NULL;
    if (name_end)
        (void)sscanf(
            name_end,
            ") %*s %15s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %23s",
            parent, started);
    if (status)
        (void)fclose(status);
    snprintf(claim->run, sizeof claim->run, "run %d-%s.", process, started);
    return (int)strtol(parent, NULL, 10);
}

anys_status anys_claim_failure(const anys_claim *claim) {
    return ANYS_FAIL(errno == ENOMEM ? ANYS_ERROR_OUT_OF_MEMORY : ANYS_ERROR_IO,
                     "cannot write the trace to %.800s: %s", claim->path,
                     errno == ESPIPE ? "it is a pipe or terminal, not a file" : strerror(errno));
}

anys_status anys_claim_prepare(anys_claim *claim, const char *path, bool by_environment) {
    char folder[PATH_MAX] = "";
    snprintf(claim->path, sizeof claim->path, "%s", path);
    if (path[0] != '/' && !getcwd(folder, sizeof folder))
        return anys_claim_failure(claim);
    if (snprintf(claim->asked, sizeof claim->asked, "%s%s%s", folder, *folder ? "/" : "", path) >=
        (int)sizeof claim->asked) {
        errno = ENAMETOOLONG;
        return anys_claim_failure(claim);
    }
    int parent = name_run(claim, getpid());
    while (by_environment && parent > 0 && was_started_with(parent, path))
        parent = name_run(claim, parent);
    return ANYS_OK;
}

/* Locks it unless it is. */
static bool is_taken(const anys_claim *claim, int file, bool spare_run) {
    if (flock(file, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
        return true;
    char start[256] = "";
    return spare_run && pread(file, start, sizeof start - 1, 0) > 0 && strstr(start, claim->run);
}

/* Such as /dev/null, which any number of processes can share. */
static bool is_device(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISCHR(about.st_mode);
}

static anys_status take(const anys_claim *claim, bool spare_run, int *descriptor) {
    /* Not blocking, or a named pipe would hang the program. */
    int file = open(claim->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0666);
    if (file < 0)
        return anys_claim_failure(claim);
    anys_status status = ANYS_OK;
    bool shared = is_device(claim->path);
    if (!shared && is_taken(claim, file, spare_run))
        status = ANYS_PENDING;
    else if (!shared && ftruncate(file, 0))
        status = anys_claim_failure(claim);
    if (status == ANYS_OK)
        *descriptor = file;
    else
        close(file);
    return status;
}

anys_status anys_claim_asked(anys_claim *claim, bool spare_run, int *descriptor) {
    snprintf(claim->path, sizeof claim->path, "%s", claim->asked);
    return take(claim, spare_run, descriptor);
}

/* A process keeps its id through exec, and containers share ids, so that name may be taken too. */
anys_status anys_claim_own(anys_claim *claim, int *descriptor) {
    if (is_device(claim->asked))
        return anys_claim_asked(claim, false, descriptor);
    const char *extension = anys_trace_extension(strrchr(claim->asked, '/') + 1);
    anys_status status = ANYS_PENDING;
    for (unsigned taken = 0; status == ANYS_PENDING; taken++) {
        /* A precision of 0 prints nothing for 0. */
        snprintf(claim->path, sizeof claim->path, "%.*s.%d%s%.0u%s",
                 (int)(extension - claim->asked), claim->asked, getpid(), taken ? "-" : "", taken,
                 extension);
        status = take(claim, true, descriptor);
    }
    return status;
}
