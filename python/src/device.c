/* Devices, and which one None means. */
#include "native.h"

#include <stdlib.h>
#include <string.h>

#define MAX_NESTING 256

/* One device, or if `follows`, whichever of its backend is current on the thread. */
typedef struct preference {
    anys_device *device;
    bool follows;
} preference;

static preference by_default;
/* As in PyTorch, a stream's block makes its device the one that None means. */
static _Thread_local struct {
    size_t depth;
    preference stack[MAX_NESTING + 1];
} preferred;

static preference backend_of(anys_device *device) {
    uint32_t count = 1;
    anys_backend_device_count(anys_device_backend(device), &count);
    return (preference){device, count > 1};
}

/* PyTorch raises RuntimeError for a bad name too. */
static anys_device *look_up(const char *name) {
    anys_device *device;
    anys_status status = anys_device_get(name, &device);
    if (status < 0)
        raise_status(status == ANYS_ERROR_INVALID_ARGUMENT ? ANYS_ERROR_NO_DEVICE : status);
    return status < 0 ? NULL : device;
}

anys_device *default_device(void) {
    preference chosen = preferred.stack[preferred.depth];
    if (!chosen.device && !by_default.device) {
        anys_device *device = look_up(NULL);
        const char *named = getenv("ANYS_DEVICE");
        if (device)
            by_default = named && strchr(named, ':') ? (preference){device} : backend_of(device);
        return device;
    }
    if (!chosen.device)
        chosen = by_default;
    return chosen.follows ? look_up(anys_backend_name(anys_device_backend(chosen.device)))
                          : chosen.device;
}

bool prefer_device(anys_device *device) {
    if (preferred.depth == MAX_NESTING)
        return PyErr_Format(PyExc_RecursionError, "streams' blocks nest at most %d deep",
                            MAX_NESTING);
    preferred.stack[++preferred.depth] = (preference){device};
    return true;
}

void stop_preferring_device(void) {
    preferred.depth -= preferred.depth > 0;
}

void prefer_backend_of(anys_device *device) {
    preferred.stack[preferred.depth] = backend_of(device);
}

anys_device *to_device(PyObject *given, bool *indexed) {
    if (given == Py_None)
        return default_device();
    PyObject *name = PyUnicode_Check(given) ? Py_NewRef(given)
                                            : call_helper("anystream._device", "name_of", given);
    const char *text;
    anys_device *device = name && PyArg_Parse(name, "s", &text) ? look_up(text) : NULL;
    if (device && indexed)
        *indexed = strchr(text, ':');
    Py_XDECREF(name);
    return device;
}

PyObject *device_object(const char *name) {
    PyObject *text = PyUnicode_FromString(name);
    PyObject *device = text ? call_helper("anystream._device", "Device", text) : NULL;
    Py_XDECREF(text);
    return device;
}
