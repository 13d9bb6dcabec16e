#include "core/file.h"

#include "core/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

anys_status anys_file_read(const char *path, size_t max_bytes, char **contents, size_t *bytes) {
    struct stat facts;
    if (stat(path, &facts))
        return ANYS_FAIL(ANYS_ERROR_NOT_FOUND, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(facts.st_mode))
        return ANYS_FAIL(ANYS_ERROR_NOT_FOUND, "%s is not a regular file", path);
    size_t size = (size_t)facts.st_size;
    if (size > max_bytes)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "%s has %zu bytes; the limit is %zu", path,
                         size, max_bytes);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return ANYS_FAIL(ANYS_ERROR_NOT_FOUND, "cannot read %s: %s", path, strerror(errno));

    anys_status status = ANYS_OK;
    char *buffer = malloc(size + 1);
    if (!buffer) {
        status = ANYS_FAIL_NO_MEMORY();
    } else if (fread(buffer, 1, size, file) != size) {
        status = ANYS_FAIL(ANYS_ERROR_NOT_FOUND, "cannot read all %zu bytes of %s", size, path);
        free(buffer);
    } else {
        buffer[size] = 0;
        *contents = buffer;
        *bytes = size;
    }
    fclose(file);
    return status;
}
