#include "files.h"

#include "cli/command.h"
#include "trace/format.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* Beside "run.json", 1234 for "run.1234.json" and for "run.1234-1.json", which is the name when
 * that one is taken; 0 for any other name. */
static pid_t process_of(const char *name, const char *main_name) {
    size_t stem = (size_t)(anys_trace_extension(main_name) - main_name);
    if (strncmp(name, main_name, stem) != 0 || name[stem] != '.')
        return 0;
    const char *number = name + stem + 1;
    bool matches = isdigit((unsigned char)*number) &&
                   strcmp(number + strspn(number, "0123456789-"), main_name + stem) == 0;
    return matches ? (pid_t)strtol(number, NULL, 10) : 0;
}

static int by_path(const void *a, const void *b) {
    return strverscmp(((const run_file *)a)->path, ((const run_file *)b)->path);
}

static bool is_among(const run_file *file, const file_list *list) {
    const run_file *old =
        list->count ? bsearch(file, list->files, list->count, sizeof *file, by_path) : NULL;
    return old && old->about.st_size == file->about.st_size &&
           memcmp(&old->about.st_mtim, &file->about.st_mtim, sizeof(struct timespec)) == 0;
}

/* The processes' files that are new or changed since `earlier`. A kill can leave one empty. */
static file_list list_files(const char *main_path, const file_list *earlier) {
    const char *main_name = strrchr(main_path, '/') + 1;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(main_name - main_path), main_path);
    file_list list = {0};
    DIR *entries = opendir(folder);
    if (!entries) {
        complain("cannot list %s: %s", folder, strerror(errno));
        return list;
    }
    for (const struct dirent *entry; (entry = readdir(entries));) {
        run_file file = {.process = process_of(entry->d_name, main_name)};
        if (!file.process || fstatat(dirfd(entries), entry->d_name, &file.about, 0) != 0 ||
            !file.about.st_size)
            continue;
        file.path = resized(NULL, strlen(folder) + strlen(entry->d_name) + 1, 1);
        stpcpy(stpcpy(file.path, folder), entry->d_name);
        if (is_among(&file, earlier)) {
            free(file.path);
            continue;
        }
        list.files = grown(list.files, list.count, sizeof file);
        list.files[list.count++] = file;
    }
    closedir(entries);
    if (list.count)
        qsort(list.files, list.count, sizeof(run_file), by_path);
    return list;
}

bool files_claim(run_files *self, const char *path) {
    struct stat about;
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode))
        return complain("cannot write %s: it is not a regular file", path);
    self->lock = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (self->lock < 0 || !realpath(path, self->path))
        return complain("cannot write %s: %s", path, strerror(errno));
    if (flock(self->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return complain("another process is tracing to %s; name another file with -o", path);
    self->earlier = list_files(self->path, &(file_list){0});
    return true;
}

static void make_main(const run_files *self, file_list *list, pid_t process) {
    size_t chosen = list->count - 1;
    while (chosen && list->files[chosen].process != process)
        chosen--;
    run_file file = list->files[chosen];
    memmove(list->files + 1, list->files, chosen * sizeof file);
    if (rename(file.path, self->path) == 0)
        file.path = memcpy(resized(file.path, PATH_MAX, 1), self->path, PATH_MAX);
    else
        complain("cannot rename %s to %s: %s", file.path, self->path, strerror(errno));
    list->files[0] = file;
}

file_list files_collect(run_files *self, pid_t process) {
    file_list list = list_files(self->path, &self->earlier);
    struct stat about;
    if (list.count)
        make_main(self, &list, process);
    else if (fstat(self->lock, &about) == 0 && about.st_size == 0)
        unlink(self->path);
    close(self->lock);
    file_list_free(&self->earlier);
    return list;
}

void file_list_free(file_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->files[i].path);
    free(list->files);
}
