#include "core/thread.h"

#include "core/error.h"
#include "core/hazard.h"
#include "core/pool.h"
#include "core/scope.h"

#include <pthread.h>
#include <stdlib.h>

_Thread_local anys_thread anys_thread_state;

static pthread_key_t end_key;
static int end_key_error;

/* A later destructor may call us again; the thread is then adopted anew. */
static void end_thread(void *state) {
    anys_thread *self = state;
    anys_scopes_close(self);
    if (self->hazards)
        anys_hazards_give_up(self->hazards);
    self->hazards = NULL;
    anys_pool_caches_flush(self);
    free(self->spare_event);
    self->spare_event = NULL;
}

static void create_end_key(void) {
    end_key_error = pthread_key_create(&end_key, end_thread);
}

anys_status anys_thread_adopt_now(anys_thread *self) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static _Atomic uint64_t last_serial;
    pthread_once(&once, create_end_key);
    if (end_key_error || pthread_setspecific(end_key, self))
        return ANYS_FAIL(ANYS_ERROR_OUT_OF_MEMORY, "no thread-specific storage is left");
    if (!self->serial)
        self->serial = atomic_fetch_add(&last_serial, 1) + 1;
    self->hazards = anys_hazards_claim();
    return self->hazards ? ANYS_OK : ANYS_FAIL_NO_MEMORY();
}

void anys_thread_after_fork(void) {
    *anys_thread_self() = (anys_thread){0};
    anys_hazards_after_fork();
}
