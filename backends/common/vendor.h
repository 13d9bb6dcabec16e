/* Finding a vendor's library and its symbols at run time. */
#ifndef ANYS_BACKENDS_COMMON_VENDOR_H
#define ANYS_BACKENDS_COMMON_VENDOR_H

#include "backends/common/host.h"

#include <limits.h>

typedef struct anys_vendor_library {
    void *handle; /* never closed */
    char path[PATH_MAX];
} anys_vendor_library;

typedef struct anys_vendor_symbol {
    const char *name;
    void *pointer; /* the address of the function pointer to set */
    bool required;
} anys_vendor_symbol;

/* Binds to the loaded library whose file name starts with `stem`, such as "libcuda.so", or else
 * loads the first of the NULL-terminated `candidates` that is there. ANYS_ERROR_NO_DEVICE if none
 * is; ANYS_ERROR_DRIVER if one cannot be loaded, or if two copies are. */
anys_status anys_vendor_load(const char *stem, const char *const *candidates,
                             anys_vendor_library *library);

/* Loads the file that the user named in an environment variable, whatever else is loaded. */
anys_status anys_vendor_load_chosen(const char *variable, const char *path,
                                    anys_vendor_library *library);

/* Sets every pointer, to NULL where the symbol is missing. Returns the first required one that is
 * missing, or NULL. */
const char *anys_vendor_bind(const anys_vendor_library *library, const anys_vendor_symbol *symbols,
                             size_t count);

/* What `open` returns for a missing symbol. */
anys_status anys_vendor_too_old(const anys_vendor_library *library, const char *missing);

#endif
