/* What the runtime's own kernels do. ROCm 6 kept the names of some, but changed their parameters.
 */
#include "tests/hip/hsa/stand_in.h"

#include "support/backoff.h"

#define PREFIX "__amd_rocclr_"
#define POINTER(index) host_address(*(void *const *)arguments[index])
#define U32(index) (*(const uint32_t *)arguments[index])
#define U64(index) (*(const uint64_t *)arguments[index])

static void repeat(char *to, const char *end, const char *pattern, size_t bytes) {
    for (; to < end; to += bytes)
        memcpy(to, pattern, bytes);
}

/* (to as 8, 16, 32 or 64 bits, pattern, its units, offset in units, repeats) */
static void fill_5(const void *const *arguments) {
    size_t width = 0;
    while (width < 3 && !POINTER(width))
        width++;
    size_t pattern_bytes = (size_t)U32(5) << width;
    char *to = POINTER(width) + (U64(6) << width);
    repeat(to, to + U64(7) * pattern_bytes, POINTER(4), pattern_bytes);
}

/* (to, pattern, its units, bytes in a unit, end, stride) */
static void fill_6(const void *const *arguments) {
    repeat(POINTER(0), POINTER(4), POINTER(1), (size_t)U32(2) * U32(3));
}

/* (from, to, their offsets, threads, remainder). A remainder of 8 means a byte for each thread;
 * otherwise each has four, and the last has the remainder. */
static void copy_5(const void *const *arguments) {
    size_t bytes = U32(5) == 8 ? U64(4) : (U64(4) - 1) * 4 + U32(5);
    memmove(POINTER(1) + U64(3), POINTER(0) + U64(2), bytes);
}

/* (from, to, bytes, ...) */
static void copy_6(const void *const *arguments) {
    memmove(POINTER(1), POINTER(0), U64(2));
}

/* (from, to, their offsets in units, units, bytes in a unit) */
static void copy_aligned(const void *const *arguments) {
    size_t unit = U32(5);
    memmove(POINTER(1) + U64(3) * unit, POINTER(0) + U64(2) * unit, U64(4) * unit);
}

/* (address of 32 bits, address of 64 bits, value, comparison, mask) */
static void wait_for_value(const void *const *arguments) {
    _Atomic uint32_t *word = (void *)POINTER(0);
    if (!word || U32(3) != 0)
        give_up("only a wait for 32 bits to reach a value is modelled");
    for (uint64_t start = anys_now(); (*word & U32(4)) < U32(2);)
        anys_back_off(start);
}

blit_kernel *blit_find(const char *name, int64_t parameter_count) {
    static const struct {
        const char *name;
        int64_t parameter_count;
        blit_kernel *run;
    } kernels[] = {
        {PREFIX "fillBufferAligned", 8, fill_5},
        {PREFIX "fillBufferAligned", 6, fill_6},
        {PREFIX "copyBuffer", 6, copy_5},
        {PREFIX "copyBuffer", 7, copy_6},
        {PREFIX "copyBufferAligned", 6, copy_aligned},
        {PREFIX "streamOpsWait", 5, wait_for_value},
    };
    for (size_t i = 0; i < ANYS_COUNT(kernels); i++)
        if (kernels[i].parameter_count == parameter_count && strcmp(kernels[i].name, name) == 0)
            return kernels[i].run;
    return NULL;
}
