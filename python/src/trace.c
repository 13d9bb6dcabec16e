/* The timeline, and the list of what is unfinished. Each call may wait for the disk or a driver. */
#include "native.h"

#include <stdlib.h>

PyObject *start_trace(PyObject *module, PyObject *args, PyObject *keywords) {
    PyObject *path;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O&:start_trace", (char *[]){"path", NULL},
                                     PyUnicode_FSConverter, &path))
        return NULL;
    const char *text = PyBytes_AsString(path);
    anys_status status;
    BLOCKING(status, anys_trace_start(text));
    Py_DECREF(path);
    return none_or_raise(status);
}

PyObject *flush_trace(PyObject *module, PyObject *unused) {
    anys_status status;
    BLOCKING(status, anys_trace_flush());
    return none_or_raise(status);
}

PyObject *stop_trace(PyObject *module, PyObject *unused) {
    anys_status status;
    BLOCKING(status, anys_trace_stop());
    return none_or_raise(status);
}

PyObject *unfinished(PyObject *module, PyObject *unused) {
    char *text = NULL;
    anys_status status;
    BLOCKING(status, anys_dump_unfinished(&text));
    PyObject *result = status < 0 ? raise_status(status) : PyUnicode_FromFormat("%s", text);
    free(text);
    return result;
}
