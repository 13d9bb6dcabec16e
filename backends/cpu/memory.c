/* The CPU's memory, copies and fills. */
#include "backends/cpu/queue.h"
#include "backends/cpu/slots.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

uint64_t anys_cpu_memory_bytes(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

anys_status anys_cpu_allocate(void *context, uint32_t kind, size_t bytes, void **pointer) {
    /* The kernel may promise more than it has, and kill the process on first use. */
    uint64_t total = anys_cpu_memory_bytes();
    if (bytes > total)
        return ANYS_HOST_FAIL(ANYS_ERROR_OUT_OF_MEMORY, "the host has only %" PRIu64 " bytes",
                              total);
    return posix_memalign(pointer, ANYS_CACHE_LINE, bytes) ? ANYS_HOST_NO_MEMORY() : ANYS_OK;
}

anys_status anys_cpu_free(void *context, uint32_t kind, void *pointer) {
    free(pointer);
    return ANYS_OK;
}

/* All host memory is the CPU's own already; the core keeps the record of ranges. */
anys_status anys_cpu_register(void *context, void *pointer, size_t bytes) {
    return ANYS_OK;
}

anys_status anys_cpu_unregister(void *context, void *pointer) {
    return ANYS_OK;
}

/* Not sysconf, which counts the page cache as taken. */
anys_status anys_cpu_usage(void *context, uint64_t *free_bytes, uint64_t *total_bytes) {
    static const char key[] = "MemAvailable:";
    FILE *file = fopen("/proc/meminfo", "re");
    int error = errno;
    if (!file)
        return ANYS_HOST_FAIL(error == ENOENT || error == EACCES ? ANYS_ERROR_UNSUPPORTED
                                                                 : ANYS_ERROR_OUT_OF_MEMORY,
                              "cannot read /proc/meminfo: %s", strerror(error));
    char line[128];
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = strncmp(line, key, sizeof key - 1) == 0;
    fclose(file);
    if (!found)
        return ANYS_HOST_FAIL(ANYS_ERROR_UNSUPPORTED, "/proc/meminfo has no %s", key);
    *free_bytes = strtoull(line + sizeof key - 1, NULL, 10) * 1024;
    *total_bytes = anys_cpu_memory_bytes();
    return ANYS_OK;
}

static void copy(const anys_host_call *call, anys_status status) {
    memcpy(call->words[0].pointer, call->words[1].pointer, call->words[2].number);
}

anys_status anys_cpu_copy(void *context, void *stream, void *to, const void *from, size_t bytes) {
    anys_host_call call = {copy, {{.pointer = to}, {.pointer = (void *)from}, {.number = bytes}}};
    return anys_cpu_queue_add(stream, &call);
}

/* The pattern is widened to four bytes, and is the same from any address that its size divides. */
static void fill(const anys_host_call *call, anys_status status) {
    _Static_assert(sizeof(wchar_t) == 4, "wmemset is the C library's four-byte fill");
    char *to = call->words[0].pointer;
    uint32_t pattern = (uint32_t)call->words[1].number;
    size_t bytes = call->words[2].number;
    if (pattern == (pattern & 0xff) * 0x01010101U) {
        memset(to, (int)(pattern & 0xff), bytes);
        return;
    }
    size_t head = (uintptr_t)to % 4, words = (bytes - head) / 4;
    memcpy(to, &pattern, head);
    wmemset((wchar_t *)(void *)(to + head), (wchar_t)pattern, words);
    memcpy(to + head + 4 * words, &pattern, (bytes - head) % 4);
}

anys_status anys_cpu_fill(void *context, void *stream, void *to, const void *pattern,
                          size_t pattern_bytes, size_t bytes) {
    uint32_t wide = 0;
    for (size_t offset = 0; offset < sizeof wide; offset += pattern_bytes)
        memcpy((char *)&wide + offset, pattern, pattern_bytes);
    anys_host_call call = {fill, {{.pointer = to}, {.number = wide}, {.number = bytes}}};
    return anys_cpu_queue_add(stream, &call);
}
