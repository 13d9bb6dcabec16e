/* Linked into the product's copies, which would otherwise take libgcc's function of this name. */
#include "tests/faults/host.h"

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *user) {
    return host_start_thread(thread, attributes, run, user);
}
