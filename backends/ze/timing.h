/* Device timestamps, and the time between them. */
#ifndef ANYS_BACKENDS_ZE_TIMING_H
#define ANYS_BACKENDS_ZE_TIMING_H

#include "backends/ze/signal.h"

/* Queues the timestamp of a fresh XPU_STAMP signal, and the signal itself. */
anys_status xpu_append_stamp(ze_command_list_handle_t list, xpu_signal *stamp);

/* Both have been reached, on one device. */
double xpu_milliseconds_between(const xpu_signal *start, const xpu_signal *end);

#endif
