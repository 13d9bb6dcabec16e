/* Events that two processes share. Needs ANYS_CAPABILITY_IPC.
 *
 * Both processes can record, query and wait. They must be of one user and see each other in /proc.
 * A shared event is pinned, has no timing, and takes a file descriptor in each process.
 *
 * On the CPU, a failure crosses to the other process, and a record whose process dies ends with
 * ANYS_ERROR_ABANDONED. On CUDA neither does: such a record stays pending. A wait on the CPU
 * keeps its recording through 1,023 later records, and may end with one that is later still. */
#ifndef ANYSTREAM_IPC_H
#define ANYSTREAM_IPC_H

#include <anystream/status.h>

#define ANYS_IPC_HANDLE_BYTES 64

/* Writes the ANYS_IPC_HANDLE_BYTES plain bytes that name the event, to be sent by any means. They
 * are good until the event's last release in the process that created it.
 * ANYS_ERROR_INVALID_ARGUMENT unless it was made with ANYS_EVENT_INTERPROCESS, or opened. */
ANYS_API anys_status anys_event_ipc_handle(anys_event *event, void *handle);

/* Opens a handle, in any process, as an event of `device`. The caller releases it. `flags` is 0 or
 * ANYS_EVENT_BLOCKING.
 *   ANYS_ERROR_INVALID_ARGUMENT  the bytes are truncated, damaged, or no handle
 *   ANYS_ERROR_UNSUPPORTED       the handle is of a later version
 *   ANYS_ERROR_DEVICE_MISMATCH   the event is of another backend or GPU
 *   ANYS_ERROR_NOT_FOUND         it is stale: the event was released, or its process has ended */
ANYS_API anys_status anys_event_ipc_open(anys_device *device, const void *handle, size_t bytes,
                                         uint32_t flags, anys_event **event);

#endif
