/* Sharing the current stream with other frameworks in the process.
 *
 * PyTorch and TVM-FFI are followed by default, whenever they are loaded; the library never loads
 * them. anys_stream_enter makes a stream current in every framework, and anys_stream_leave restores
 * what was there. A framework's stream is the current one if it has changed since our innermost
 * scope was entered, or outside any scope if it is not the default stream. If several have, the
 * first wins: PyTorch, TVM-FFI, then the others in order of registration. */
#ifndef ANYSTREAM_INTEROP_H
#define ANYSTREAM_INTEROP_H

#include <anystream/status.h>

#define ANYS_MAX_FRAMEWORKS 16

/* The functions act on the calling thread, with native handles. They fail through anys_fail. */
typedef struct anys_framework {
    size_t size;
    const char *name; /* for messages; must live as long as the process */
    /* Returns ANYS_PENDING if the framework has no streams on this device. */
    anys_status (*get)(anys_device *device, void **native, void *user);
    /* Optional. `*token` comes preset to the stream that it replaces, and is kept for `restore`. */
    anys_status (*set)(anys_device *device, void *native, void **token, void *user);
    /* Optional: undoes `set`, as a scope ends or its stream is replaced. Without it, `set` is
     * called with the token as the stream. */
    anys_status (*restore)(anys_device *device, void *token, void *user);
    void *user;
} anys_framework;

/* Copies `framework`, and follows it for the rest of the process. ANYS_ERROR_INVALID_ARGUMENT for a
 * name that is taken, or past ANYS_MAX_FRAMEWORKS, the built-in ones included. */
ANYS_API anys_status anys_framework_register(const anys_framework *framework);

#endif
