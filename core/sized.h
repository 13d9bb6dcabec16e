/* Structs that start with their size, so that programs and library can differ in age. */
#ifndef ANYS_CORE_SIZED_H
#define ANYS_CORE_SIZED_H

#include "core/error.h"

#include <string.h>

anys_status anys_sized_read_other(void *ours, size_t our_size, const void *theirs);

/* Copies a caller's struct. Fields that it lacks are zero; ones that we lack must be. */
static inline anys_status anys_sized_read(void *ours, size_t our_size, const void *theirs) {
    if (*(const size_t *)theirs != our_size)
        return anys_sized_read_other(ours, our_size, theirs);
    memcpy(ours, theirs, our_size);
    return ANYS_OK;
}

/* Fills in a caller's struct, keeping its size. Fields that we lack become zero. */
anys_status anys_sized_write(void *theirs, const void *ours, size_t our_size);

#endif
