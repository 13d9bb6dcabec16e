/* The files of one traced run.
 *
 * We hold the lock on "run.json", so every process of the run writes "run.PID.json", and none
 * replaces an earlier one's. In the end the main one is renamed. */
#ifndef ANYS_CLI_TRACE_FILES_H
#define ANYS_CLI_TRACE_FILES_H

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>

typedef struct run_file {
    char *path;
    pid_t process;
    struct stat about;
} run_file;

typedef struct file_list {
    run_file *files;
    size_t count;
} file_list;

typedef struct run_files {
    char path[PATH_MAX]; /* absolute */
    int lock;
    file_list earlier;
} run_files;

/* A failure is explained. */
bool files_claim(run_files *self, const char *path);

/* Ends the claim, and gives the files written since. The main one is first: that of `process`, or
 * else of the lowest process id. */
file_list files_collect(run_files *self, pid_t process);
void file_list_free(file_list *list);

#endif
