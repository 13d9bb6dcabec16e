/* A quiet moment, for the two things that the sanitizers of gcc 12 cannot take at any other:
 * - ASan does not lock its allocator for a fork, so a lock that another thread holds then stays
 *   locked in the child.
 * - TSan loses a signal that reaches a thread as it enters its first blocking call. */
#ifndef ANYS_TESTS_ASLEEP_H
#define ANYS_TESTS_ASLEEP_H

#include <glob.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A thread that has ended since it was listed counts as asleep. */
static inline bool is_another_awake(const char *stat_path) {
    FILE *file = fopen(stat_path, "re");
    if (!file)
        return false;
    char id[16], own_id[16], state;
    snprintf(own_id, sizeof own_id, "%d", gettid());
    bool awake = fscanf(file, "%15s (%*[^)]) %c", id, &state) == 2 && state != 'S' &&
                 strcmp(id, own_id) != 0;
    fclose(file);
    return awake;
}

static inline bool others_are_asleep(void) {
    glob_t threads;
    bool asleep = glob("/proc/self/task/*/stat", GLOB_NOSORT, NULL, &threads) == 0;
    for (size_t i = 0; asleep && i < threads.gl_pathc; i++)
        asleep = !is_another_awake(threads.gl_pathv[i]);
    globfree(&threads);
    return asleep;
}

/* Twice in a row, since a thread can wake one that was looked at, and then fall asleep itself. */
static inline void await_others_asleep(void) {
    for (int quiet_looks = 0; quiet_looks < 2; usleep(100))
        quiet_looks = others_are_asleep() ? quiet_looks + 1 : 0;
}

#endif
