/* Each thread's current streams. */
#ifndef ANYS_CORE_SCOPE_H
#define ANYS_CORE_SCOPE_H

#include "core/thread.h"

/* Closes the scopes that an ending thread has left open. */
void anys_scopes_close(anys_thread *self);

#endif
