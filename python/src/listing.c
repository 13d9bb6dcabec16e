/* Listing the devices, and what each can do. */
#include "native.h"

/* Takes over the reference. */
static bool append(PyObject *list, PyObject *item) {
    bool good = item && PyList_Append(list, item) == 0;
    Py_XDECREF(item);
    return good;
}

static bool append_devices(PyObject *list, anys_backend *backend) {
    anys_status status;
    anys_device *device;
    for (uint32_t i = 0; (status = anys_backend_device(backend, i, &device)) == ANYS_OK; i++)
        if (!append(list, device_object(anys_device_name(device))))
            return false;
    return status == ANYS_ERROR_NO_DEVICE || raise_status(status);
}

PyObject *devices(PyObject *module, PyObject *args, PyObject *keywords) {
    const char *name = NULL;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|z:devices", (char *[]){"backend", NULL},
                                     &name))
        return NULL;
    PyObject *list = PyList_New(0);
    bool good = list;
    if (good && name) {
        anys_device *device;
        anys_status status = anys_device_get(name, &device);
        good = status == ANYS_OK ? append_devices(list, anys_device_backend(device))
                                 : status == ANYS_ERROR_NO_DEVICE || raise_status(status);
    }
    anys_backend *backend;
    for (uint32_t i = 0; good && !name && i < anys_backend_count(); i++)
        good = anys_backend_at(i, &backend) != ANYS_OK || append_devices(list, backend);
    if (!good)
        Py_CLEAR(list);
    return list;
}

PyObject *capabilities(PyObject *module, PyObject *given) {
    anys_device *device = to_device(given, NULL);
    if (!device)
        return NULL;
    anys_device_properties properties = {sizeof properties};
    anys_status status = anys_device_describe(device, &properties);
    PyObject *list = status < 0 ? raise_status(status) : PyList_New(0);
    for (uint64_t bit = 1; list && anys_capability_name(bit); bit *= 2)
        if (properties.capabilities & bit &&
            !append(list, PyUnicode_FromString(anys_capability_name(bit))))
            Py_CLEAR(list);
    return list;
}
