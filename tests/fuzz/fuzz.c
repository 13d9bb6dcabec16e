#include "tests/fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    fuzz(data, bytes);
    return 0;
}

const char *as_text(const uint8_t *data, size_t bytes) {
    static char *text;
    free(text);
    text = strndup((const char *)data, bytes);
    return text;
}

const char *as_file(const void *data, size_t bytes) {
    static char path[32];
    static int file;
    if (!*path) {
        file = memfd_create("input", MFD_CLOEXEC);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    bool stored = ftruncate(file, 0) == 0 && pwrite(file, data, bytes, 0) == (ssize_t)bytes;
    assert(stored);
    return path;
}
