/* Statuses as exceptions, of the types that PyTorch raises in the same cases. */
#include "native.h"

#include <string.h>

PyObject *error_type;

static PyObject *type_for(anys_status status) {
    switch (status) {
    case ANYS_ERROR_INVALID_ARGUMENT:
    case ANYS_ERROR_TIMING_DISABLED:
    case ANYS_ERROR_NOT_RECORDED:
        return PyExc_ValueError;
    case ANYS_ERROR_TIMEOUT:
        return PyExc_TimeoutError;
    case ANYS_ERROR_UNSUPPORTED:
        return PyExc_NotImplementedError;
    case ANYS_ERROR_OUT_OF_MEMORY:
        return PyExc_MemoryError;
    case ANYS_ERROR_IO:
        return PyExc_OSError;
    default:
        return error_type;
    }
}

PyObject *exception_for(anys_status status) {
    const char *text = anys_last_error();
    PyObject *message = PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
    PyObject *exception = message ? PyObject_CallFunction(type_for(status), "N", message) : NULL;
    PyObject *name = exception ? PyUnicode_FromString(anys_status_name(status)) : NULL;
    if (!name || PyObject_SetAttrString(exception, "status", name) < 0)
        Py_CLEAR(exception);
    Py_XDECREF(name);
    return exception;
}

/* Takes over the reference, which may be NULL. */
static PyObject *raise_exception(PyObject *exception) {
    if (exception)
        PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
    Py_XDECREF(exception);
    return NULL;
}

PyObject *raise_status(anys_status status) {
    return raise_exception(PyErr_Occurred() ? NULL : exception_for(status));
}

PyObject *raise_with_index(anys_status status, size_t index) {
    PyObject *exception = exception_for(status);
    PyObject *number = exception ? PyLong_FromSize_t(index) : NULL;
    if (!number || PyObject_SetAttrString(exception, "index", number) < 0)
        Py_CLEAR(exception);
    Py_XDECREF(number);
    return raise_exception(exception);
}

PyObject *raise_type_error(const char *expected, PyObject *given) {
    return PyErr_Format(PyExc_TypeError, "expected %s, not %R", expected, Py_TYPE(given));
}
