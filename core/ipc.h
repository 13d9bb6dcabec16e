/* Events that processes share. */
#ifndef ANYS_CORE_IPC_H
#define ANYS_CORE_IPC_H

#include "core/event.h"

/* Makes a new, large event shareable. */
anys_status anys_ipc_share(anys_event *event);

#endif
