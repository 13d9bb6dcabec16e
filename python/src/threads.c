/* The GIL: letting go of it while we wait, and taking it on the library's threads. */
#include "native.h"

#include <stdatomic.h>

size_t calls_pending;
static atomic_bool stopped;

static anys_status check_signals(void *user) {
    blocked *state = user;
    PyEval_RestoreThread(state->thread);
    bool raised = PyErr_CheckSignals() < 0;
    /* A handler may have waited too, and so removed this check. */
    begin_blocking(state);
    return raised ? ANYS_ERROR_INTERRUPTED : ANYS_OK;
}

void begin_blocking(blocked *state) {
    anys_set_interrupt_check(check_signals, state);
    state->thread = PyEval_SaveThread();
}

void end_blocking(blocked *state) {
    anys_set_interrupt_check(NULL, NULL);
    PyEval_RestoreThread(state->thread);
}

PyObject *stop_callbacks(PyObject *module, PyObject *unused) {
    atomic_store(&stopped, true);
    Py_RETURN_NONE;
}

/* The stream carries text, so the exception travels as its description. */
static anys_status fail_with_exception(void) {
    PyObject *type, *exception, *traceback;
    PyErr_Fetch(&type, &exception, &traceback);
    PyErr_NormalizeException(&type, &exception, &traceback);
    if (traceback)
        PyException_SetTraceback(exception, traceback);
    PyObject *text = call_helper("anystream._callbacks", "describe", exception);
    anys_status status =
        anys_fail(ANYS_ERROR_USER, text ? PyBytes_AsString(text) : "a Python exception");
    PyErr_Clear();
    Py_XDECREF(text);
    Py_XDECREF(type);
    Py_XDECREF(exception);
    Py_XDECREF(traceback);
    return status;
}

static anys_status run_call(anys_status status, void *function) {
    if (atomic_load(&stopped))
        return anys_fail(ANYS_ERROR_ABANDONED, "Python is exiting");
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *result = PyObject_CallNoArgs(function);
    status = result ? ANYS_OK : fail_with_exception();
    Py_XDECREF(result);
    Py_DECREF((PyObject *)function);
    calls_pending--;
    PyGILState_Release(gil);
    return status;
}

PyObject *queue_call(anys_stream *stream, PyObject *function) {
    anys_status status = anys_stream_call(stream, run_call, function);
    if (status < 0)
        return raise_status(status);
    /* The function cannot have run yet, since we have the GIL. */
    Py_INCREF(function);
    calls_pending++;
    Py_RETURN_NONE;
}

static void run_notification(anys_status status, void *function) {
    if (atomic_load(&stopped))
        return;
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *error = status < 0 ? exception_for(status) : Py_NewRef(Py_None);
    PyObject *result = error ? PyObject_CallFunctionObjArgs(function, error, NULL) : NULL;
    if (!result)
        PyErr_WriteUnraisable(function);
    Py_XDECREF(result);
    Py_XDECREF(error);
    Py_DECREF((PyObject *)function);
    PyGILState_Release(gil);
}

PyObject *queue_notification(anys_event *event, PyObject *function, uint64_t timeout_ns) {
    anys_status status = anys_event_notify_within(event, timeout_ns, run_notification, function);
    if (status == ANYS_OK)
        Py_INCREF(function);
    return none_or_raise(status);
}
