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
    struct {
        anys_device *entered; /* NULL at the bottom, which is outside all blocks */
        preference chosen;
    } stack[MAX_NESTING + 1];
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
    preference chosen = preferred.stack[preferred.depth].chosen;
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
    preferred.stack[++preferred.depth].entered = device;
    preferred.stack[preferred.depth].chosen = (preference){device};
    return true;
}

/* Blocks on different devices may end in any order, as coroutines' do. */
void stop_preferring_device(const anys_device *device) {
    size_t level = preferred.depth;
    while (level && preferred.stack[level].entered != device)
        level--;
    if (!level)
        return;
    for (; level < preferred.depth; level++)
        preferred.stack[level] = preferred.stack[level + 1];
    preferred.depth--;
}

size_t blocks_open_on(const anys_device *device) {
    size_t count = 0;
    for (size_t level = preferred.depth; level; level--)
        count += preferred.stack[level].entered == device;
    return count;
}

void prefer_backend_of(anys_device *device) {
    preferred.stack[preferred.depth].chosen = backend_of(device);
}

/* In a stream's block, its backend's bare name means its device too. */
static anys_device *within_block(anys_device *found) {
    preference chosen = preferred.stack[preferred.depth].chosen;
    bool applies = chosen.device && !chosen.follows &&
                   anys_device_backend(chosen.device) == anys_device_backend(found);
    return applies ? chosen.device : found;
}

anys_device *to_device(PyObject *given, bool *indexed) {
    if (given == Py_None)
        return default_device();
    PyObject *name = PyUnicode_Check(given) ? Py_NewRef(given)
                                            : call_helper("anystream._device", "name_of", given);
    const char *text;
    anys_device *device = name && PyArg_Parse(name, "s", &text) ? look_up(text) : NULL;
    bool has_index = device && strchr(text, ':');
    if (indexed)
        *indexed = has_index;
    Py_XDECREF(name);
    return device && !has_index ? within_block(device) : device;
}

/* Each is made once: that takes several times as long as finding it. */
PyObject *device_object(const char *name) {
    static PyObject *made;
    if (!made && !(made = PyDict_New()))
        return NULL;
    PyObject *text = PyUnicode_FromString(name);
    PyObject *device = text ? Py_XNewRef(PyDict_GetItem(made, text)) : NULL;
    if (text && !device && (device = call_helper("anystream._device", "Device", text)) &&
        PyDict_SetItem(made, text, device) < 0)
        Py_CLEAR(device);
    Py_XDECREF(text);
    return device;
}
