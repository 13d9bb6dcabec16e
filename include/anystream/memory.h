/* Memory, copies and fills. */
#ifndef ANYSTREAM_MEMORY_H
#define ANYSTREAM_MEMORY_H

#include <anystream/status.h>

enum {
    ANYS_MEMORY_DEVICE = 0,
    ANYS_MEMORY_PINNED = 1 /* host memory that the device can reach, for asynchronous copies */
};

/* Uninitialised memory, aligned to at least 64 bytes. Zero bytes give NULL. The caller frees it
 * with anys_memory_free. After ANYS_ERROR_OUT_OF_MEMORY the device works as before. An unknown
 * `kind` is ANYS_ERROR_INVALID_ARGUMENT.
 * Short of memory, it first waits for the frees that were put off, unless a host function calls it.
 */
ANYS_API anys_status anys_memory_allocate(anys_device *device, uint32_t kind, size_t bytes,
                                          void **pointer);

/* Blocks until the work already queued on the device is done, then frees. In a host function it
 * returns at once, and a library thread does both. Accepts NULL. ANYS_ERROR_INVALID_ARGUMENT for
 * anything but a live result of anys_memory_allocate on this device. A device reset frees
 * everything, so do not free older memory after one. */
ANYS_API anys_status anys_memory_free(anys_device *device, void *pointer);

/* The same, but it returns at once anywhere. While a GPU's driver frees, it waits for all work
 * queued by then and blocks other threads' records. So the library puts the free off, by up to a
 * second, while a manual event is pending. */
ANYS_API anys_status anys_memory_free_later(anys_device *device, void *pointer);

/* Pins the caller's own host memory, which must stay valid until anys_memory_unregister. A range
 * that is empty, or overlaps a registered or allocated one, is ANYS_ERROR_INVALID_ARGUMENT. Needs
 * ANYS_CAPABILITY_REGISTRATION. */
ANYS_API anys_status anys_memory_register(anys_device *device, void *pointer, size_t bytes);

/* Blocks until the work already queued on the device is done, then unpins the range that starts at
 * `pointer`.
 *   ANYS_ERROR_INVALID_ARGUMENT  no registered range starts there
 *   ANYS_ERROR_DEADLOCK          called from a host function */
ANYS_API anys_status anys_memory_unregister(anys_device *device, void *pointer);

/* The device's free and total memory. ANYS_ERROR_UNSUPPORTED if its driver cannot tell. */
ANYS_API anys_status anys_memory_usage(anys_device *device, uint64_t *free_bytes,
                                       uint64_t *total_bytes);

/* Queues a copy between any pointers that are valid on the device, foreign and interior ones too.
 * Both ranges must stay valid until it is done, and must not overlap. A GPU's driver may block
 * until the copy is done if both are host memory, or if one is neither pinned nor registered;
 * older Intel drivers also do for small copies. An overlap is ANYS_ERROR_INVALID_ARGUMENT. */
ANYS_API anys_status anys_stream_copy(anys_stream *stream, void *to, const void *from,
                                      size_t bytes);

/* Queues a fill of device, pinned or registered memory with a pattern of 1, 2 or 4 bytes, which is
 * read before the call returns. The range must stay valid until it is done.
 * ANYS_ERROR_INVALID_ARGUMENT unless `to` and `bytes` are multiples of such a `pattern_bytes`. */
ANYS_API anys_status anys_stream_fill(anys_stream *stream, void *to, const void *pattern,
                                      size_t pattern_bytes, size_t bytes);

#endif
