/* A plugin that the loader refuses. */
#include <anystream/backend.h>

const anys_backend_vtable *function_that_is_nowhere(void);

const anys_backend_vtable *anys_backend_entry(uint32_t abi, const anys_backend_host *host) {
    return function_that_is_nowhere();
}
