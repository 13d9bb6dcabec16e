/* Freeing memory and unloading modules after the work that is queued on their device. */
#ifndef ANYS_CORE_DISPOSAL_H
#define ANYS_CORE_DISPOSAL_H

#include "core/context.h"

/* Something that queued work may still be using. */
typedef struct anys_disposal {
    struct anys_disposal *next;
    anys_context *context;
    /* Gives it back to the driver, and returns that call's result. */
    anys_status (*dispose)(struct anys_disposal *disposal);
    /* Frees the host's record of it, which holds this struct. */
    void (*forget)(struct anys_disposal *disposal);
} anys_disposal;

/* Waits for the work queued on the device, then disposes and forgets. A library thread does it if
 * `later`, and for a host function, which must not wait. If this fails, nothing has been forgotten.
 */
anys_status anys_dispose_after_work(anys_disposal *disposal, bool later);

#endif
