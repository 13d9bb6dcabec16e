#include "core/sized.h"

/* Anything larger is a field that was never set. */
#define MAX_STRUCT_BYTES 4096

static anys_status read_size(const void *theirs, size_t *size) {
    *size = *(const size_t *)theirs;
    if (*size < sizeof *size || *size > MAX_STRUCT_BYTES || *size % sizeof *size)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT,
                         "the struct's size field is %zu; set it to the struct's sizeof", *size);
    return ANYS_OK;
}

anys_status anys_sized_read_other(void *ours, size_t our_size, const void *theirs) {
    size_t size;
    ANYS_TRY(read_size(theirs, &size));
    for (size_t i = our_size; i < size; i++)
        if (((const char *)theirs)[i])
            return ANYS_FAIL(ANYS_ERROR_UNSUPPORTED,
                             "the struct sets a field at byte %zu, which anystream %s lacks", i,
                             anys_version());
    memset(ours, 0, our_size);
    memcpy(ours, theirs, anys_min(size, our_size));
    return ANYS_OK;
}

anys_status anys_sized_write(void *theirs, const void *ours, size_t our_size) {
    size_t size;
    ANYS_TRY(read_size(theirs, &size));
    memset(theirs, 0, size);
    memcpy(theirs, ours, anys_min(size, our_size));
    *(size_t *)theirs = size;
    return ANYS_OK;
}
