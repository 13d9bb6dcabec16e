/* Noticing a framework's library, whenever the program loads it. */
#ifndef ANYS_INTEROP_LIBRARY_H
#define ANYS_INTEROP_LIBRARY_H

#include "core/device.h"

#include <string.h>

#define ANYS_LIBRARY_SYMBOLS 3

typedef void anys_function(void);

typedef struct anys_library {
    const char *stem; /* how its file's name starts */
    /* Each is a name, or several with '|' between them. Only the first symbol must be there. */
    const char *names[ANYS_LIBRARY_SYMBOLS];
    _Atomic(anys_function *) functions[ANYS_LIBRARY_SYMBOLS];
    _Atomic unsigned long long loads_seen;
} anys_library;

bool anys_library_search(anys_library *library);

/* Once true, the functions are set and the library stays loaded. */
static inline bool anys_library_bound(anys_library *library) {
    return atomic_load_explicit(&library->functions[0], memory_order_acquire) ||
           anys_library_search(library);
}

#define ANYS_LIBRARY_FUNCTION(library, index, type) \
    ((type *)atomic_load_explicit(&(library)->functions[index], memory_order_relaxed))

/* Compares with a literal, as a word or two. */
#define ANYS_IS_BACKEND(device, literal) \
    (memcmp((device)->backend->name, literal, sizeof(literal)) == 0)

#endif
