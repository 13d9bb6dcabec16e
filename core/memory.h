/* The record of a device's allocations. */
#ifndef ANYS_CORE_MEMORY_H
#define ANYS_CORE_MEMORY_H

#include "core/thread.h"

/* Drops the record of memory that a reset has taken away. */
void anys_memory_forget(anys_context *context);

#endif
