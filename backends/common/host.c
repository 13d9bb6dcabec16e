#include "backends/common/host.h"

#include <stdarg.h>
#include <stdio.h>

const anys_backend_host *anys_host;

const anys_backend_vtable *anys_host_greet(uint32_t abi, const anys_backend_host *host,
                                           const anys_backend_vtable *vtable) {
    if (abi != ANYS_BACKEND_ABI)
        return NULL;
    anys_host = host;
    return vtable;
}

void anys_host_note(const char *format, ...) {
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    anys_host->fail(ANYS_ERROR_DRIVER, cause);
}
