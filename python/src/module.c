/* The module, and its functions. */
#include "native.h"

static PyObject *current_stream(PyObject *module, PyObject *const *args, Py_ssize_t count,
                                PyObject *keywords) {
    PyObject *given;
    anys_device *device = one_argument(args, count, keywords, "|O:current_stream", "device", &given)
                              ? to_device(given, NULL)
                              : NULL;
    anys_stream *stream = device ? retain_stream(Py_None, device) : NULL;
    return stream ? new_stream_object(stream_type, stream, NULL) : NULL;
}

static PyObject *set_stream(PyObject *module, PyObject *given) {
    stream_object *ours = to_stream(given);
    if (!ours)
        return NULL;
    anys_device *device = anys_stream_device(ours->stream);
    anys_status status = anys_stream_set_current(ours->stream);
    bool good = status == ANYS_OK &&
                keep_while_current(device, blocks_open_on(device), ours->loan) &&
                (status = anys_device_make_current(device)) == ANYS_OK;
    if (good)
        prefer_backend_of(device);
    PyObject *result = good ? Py_NewRef(Py_None) : raise_status(status);
    Py_DECREF((PyObject *)ours);
    return result;
}

static PyObject *synchronize(PyObject *module, PyObject *const *args, Py_ssize_t count,
                             PyObject *keywords) {
    PyObject *given;
    anys_device *device = one_argument(args, count, keywords, "|O:synchronize", "device", &given)
                              ? to_device(given, NULL)
                              : NULL;
    if (!device)
        return NULL;
    anys_status status;
    BLOCKING(status, anys_device_synchronize(device));
    return none_or_raise(status);
}

static PyObject *device_name(PyObject *module, PyObject *given) {
    anys_device *device = to_device(given, NULL);
    return device ? PyUnicode_FromString(anys_device_name(device)) : NULL;
}

static PyMethodDef functions[] = {
    {"current_stream", METHOD(current_stream), FAST_WITH_KEYWORDS,
     "current_stream(device=None)\n--\n\nThis thread's current stream, PyTorch's and TVM-FFI's "
     "included."},
    {"set_stream", set_stream, METH_O,
     "set_stream(stream, /)\n--\n\nMakes the stream and its device current, in other frameworks "
     "too."},
    {"synchronize", METHOD(synchronize), FAST_WITH_KEYWORDS,
     "synchronize(device=None)\n--\n\nWaits for all the device's work."},
    {"wait_any", METHOD(wait_any), METH_VARARGS | METH_KEYWORDS,
     "wait_any(events, timeout=None)\n--\n\nWaits for one of the events, and returns its index or "
     "raises its failure, whose `index` says which."},
    {"wait_all", METHOD(wait_all), METH_VARARGS | METH_KEYWORDS,
     "wait_all(events, timeout=None)\n--\n\nWaits for all the events, and raises the first "
     "failure."},
    {"devices", METHOD(devices), METH_VARARGS | METH_KEYWORDS,
     "devices(backend=None)\n--\n\nThe devices of one backend, or of all with the CPU last."},
    {"start_trace", METHOD(start_trace), METH_VARARGS | METH_KEYWORDS,
     "start_trace(path)\n--\n\nStarts writing a timeline to that file, for Perfetto."},
    {"flush_trace", flush_trace, METH_NOARGS,
     "flush_trace()\n--\n\nWaits until all that has finished is in the timeline, as before "
     "os._exit."},
    {"stop_trace", stop_trace, METH_NOARGS,
     "stop_trace()\n--\n\nEnds the timeline. Work that is still queued counts as lost."},
    {"unfinished", unfinished, METH_NOARGS,
     "unfinished()\n--\n\nA line for each unfinished stream, with what it waits for; \"\" if all "
     "are idle."},
    {"_capabilities", capabilities, METH_O},
    {"_device_name", device_name, METH_O},
    {"_compare", compare, METH_VARARGS},
    {"_pause_callbacks", pause_callbacks, METH_NOARGS},
    {"_resume_callbacks", resume_callbacks, METH_NOARGS},
    {"_stop_callbacks", stop_callbacks, METH_NOARGS},
    {NULL},
};

static bool add_type(PyObject *module, PyType_Spec *spec, PyTypeObject **type) {
    *type = (PyTypeObject *)PyType_FromSpec(spec);
    return *type && PyModule_AddType(module, *type) == 0;
}

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "anystream._native", NULL, -1,
                                     functions};
    PyObject *module = PyModule_Create(&definition);
    error_type = module
                     ? PyErr_NewExceptionWithDoc("anystream.Error", "A failure; `status` names it.",
                                                 PyExc_RuntimeError, NULL)
                     : NULL;
    if (!error_type || PyModule_AddObjectRef(module, "Error", error_type) < 0 ||
        PyModule_AddStringConstant(module, "__version__", anys_version()) < 0 ||
        !add_type(module, &stream_spec, &stream_type) ||
        !add_type(module, &event_spec, &event_type) ||
        !add_type(module, &measurement_spec, &measurement_type))
        Py_CLEAR(module);
    return module;
}
