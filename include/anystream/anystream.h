/* anystream: streams and events on any device. This header gathers the whole API.
 *
 * Rules for every call, which the comments in the other headers do not repeat:
 * - It works from any thread, concurrently on one object too, and leaves the thread's current
 *   device as it was.
 * - Its objects must stay alive, by a reference of the caller's or another, until it returns.
 * - Outputs are written only on success. After a failure, anys_last_error() names the cause and
 *   the objects involved stay usable.
 * - A NULL object or output is ANYS_ERROR_INVALID_ARGUMENT; a plain getter returns 0 or NULL.
 * - It can fail with ANYS_ERROR_OUT_OF_MEMORY, and with ANYS_ERROR_DRIVER if it reaches a driver.
 * - After fork, inherited streams, events, ports and initialised GPUs give ANYS_ERROR_FORKED. After
 *   a vendor's device reset, older objects give ANYS_ERROR_DEVICE_RESET. Both can be released.
 * - It waits for queued work only where its comment says so, but it can block inside a driver.
 * - Strings and structs that it is given need last only for the call, unless a comment says more.
 *   Strings that it returns are the library's, and last as long as their object.
 * - A callback must return: no exception, panic or longjmp may leave it.
 * - A struct starts with `size`: set it to the struct's sizeof. Zero elsewhere means the default.
 *   A size of 0 is ANYS_ERROR_INVALID_ARGUMENT, and a set field that only a later version has is
 *   ANYS_ERROR_UNSUPPORTED.
 */
#ifndef ANYSTREAM_ANYSTREAM_H
#define ANYSTREAM_ANYSTREAM_H

#include <anystream/base.h>
#include <anystream/device.h>
#include <anystream/event.h>
#include <anystream/interop.h>
#include <anystream/ipc.h>
#include <anystream/kernel.h>
#include <anystream/memory.h>
#include <anystream/notify.h>
#include <anystream/observer.h>
#include <anystream/status.h>
#include <anystream/stream.h>
#include <anystream/timer.h>
#include <anystream/trace.h>

#endif
