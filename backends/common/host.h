/* The core's services, for the backends in this tree. */
#ifndef ANYS_BACKENDS_COMMON_HOST_H
#define ANYS_BACKENDS_COMMON_HOST_H

#include "support/macros.h"

#include <anystream/backend.h>

extern const anys_backend_host *anys_host;

/* The body of an entry point. */
const anys_backend_vtable *anys_host_greet(uint32_t abi, const anys_backend_host *host,
                                           const anys_backend_vtable *vtable);

__attribute__((cold, format(printf, 1, 2))) void anys_host_note(const char *format, ...);

#define ANYS_HOST_FAIL(status, ...) (anys_host_note(__VA_ARGS__), (status))
#define ANYS_HOST_NO_MEMORY() ANYS_HOST_FAIL(ANYS_ERROR_OUT_OF_MEMORY, "the host is out of memory")

/* What module_kernel returns for a name that a module built from C++ lacks. */
static inline anys_status anys_host_no_kernel(const char *name) {
    return ANYS_HOST_FAIL(ANYS_ERROR_NOT_FOUND,
                          "the module has no kernel \"%.256s\"; C++ mangles the name of one that "
                          "is not extern \"C\"",
                          name);
}

#endif
