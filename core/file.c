#include "core/file.h"

#include "core/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static anys_status unreadable(const char *path) {
    int error = errno;
    anys_note_cause("cannot read %s: %s", path, strerror(error));
    if (error == ENOENT || error == ENOTDIR || error == ENAMETOOLONG)
        return ANYS_ERROR_NOT_FOUND;
    return error == ENOMEM ? ANYS_ERROR_OUT_OF_MEMORY : ANYS_ERROR_IO;
}

anys_status anys_file_read(const char *path, size_t max_bytes, char **contents, size_t *bytes) {
    struct stat facts;
    if (stat(path, &facts))
        return unreadable(path);
    if (!S_ISREG(facts.st_mode))
        return ANYS_FAIL(ANYS_ERROR_NOT_FOUND, "%s is not a regular file", path);
    size_t size = (size_t)facts.st_size;
    if (size > max_bytes)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "%s has %zu bytes; the limit is %zu", path,
                         size, max_bytes);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return unreadable(path);

    anys_status status = ANYS_OK;
    char *buffer = malloc(size + 1);
    if (!buffer) {
        status = ANYS_FAIL_NO_MEMORY();
    } else if (fread(buffer, 1, size, file) != size) {
        status = ANYS_FAIL(ANYS_ERROR_IO, "cannot read all %zu bytes of %s", size, path);
        free(buffer);
    } else {
        buffer[size] = 0;
        *contents = buffer;
        *bytes = size;
    }
    fclose(file);
    return status;
}
