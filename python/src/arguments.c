/* Reading arguments. */
#include "native.h"

/* The stable ABI has no parser for fast calls, so the rare forms go through the ordinary one. */
bool parse_slowly(PyObject *const *args, Py_ssize_t count, PyObject *keywords, const char *format,
                  const char *name, PyObject **value) {
    PyObject *tuple = PyTuple_New(count), *named = tuple ? PyDict_New() : NULL;
    bool good = named;
    for (Py_ssize_t i = 0; good && i < count; i++)
        PyTuple_SetItem(tuple, i, Py_NewRef(args[i]));
    for (Py_ssize_t i = 0; good && keywords && i < PyTuple_Size(keywords); i++)
        good = PyDict_SetItem(named, PyTuple_GetItem(keywords, i), args[count + i]) == 0;
    good = good &&
           PyArg_ParseTupleAndKeywords(tuple, named, format, (char *[]){(char *)name, NULL}, value);
    Py_XDECREF(tuple);
    Py_XDECREF(named);
    return good;
}

bool to_timeout(PyObject *seconds, uint64_t *timeout_ns) {
    *timeout_ns = ANYS_FOREVER;
    if (seconds == Py_None)
        return true;
    double ns = PyFloat_AsDouble(seconds) * 1e9;
    if (PyErr_Occurred())
        return false;
    if (!(ns >= 0)) {
        PyErr_Format(PyExc_ValueError, "the timeout is %R; give seconds from 0 up, or None",
                     seconds);
        return false;
    }
    if (ns < 0x1p63)
        *timeout_ns = (uint64_t)ns;
    return true;
}

bool require_callable(PyObject *function) {
    return PyCallable_Check(function) || raise_type_error("a callable", function);
}

PyObject *call_helper(const char *module, const char *function, PyObject *argument) {
    PyObject *helpers = PyImport_ImportModule(module);
    PyObject *result = helpers ? PyObject_CallMethod(helpers, function, "(O)", argument) : NULL;
    Py_XDECREF(helpers);
    return result;
}
