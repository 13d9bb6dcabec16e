/* The GIL: letting go of it while we wait, and taking it on the library's threads. */
#include "native.h"

#include <pthread.h>

size_t gil_awaited;

/* Held by a library thread on its way to the GIL. Caught there by the interpreter's end, it would
 * crash; by a fork, it could leave the child a locked list of threads. */
static pthread_mutex_t door = PTHREAD_MUTEX_INITIALIZER;
static bool stopped;

static anys_status check_signals(void *user) {
    blocked *state = user;
    end_blocking(state);
    bool raised = PyErr_CheckSignals() < 0;
    begin_blocking(state);
    return raised ? ANYS_ERROR_INTERRUPTED : ANYS_OK;
}

void begin_blocking(blocked *state) {
    anys_thread_interrupt_check(&state->outer_check, &state->outer_user);
    anys_thread_set_interrupt_check(check_signals, state);
    state->thread = PyEval_SaveThread();
}

void end_blocking(blocked *state) {
    anys_thread_set_interrupt_check(state->outer_check, state->outer_user);
    PyEval_RestoreThread(state->thread);
}

PyObject *pause_callbacks(PyObject *module, PyObject *unused) {
    PyThreadState *thread = PyEval_SaveThread();
    pthread_mutex_lock(&door);
    PyEval_RestoreThread(thread);
    Py_RETURN_NONE;
}

PyObject *resume_callbacks(PyObject *module, PyObject *unused) {
    pthread_mutex_unlock(&door);
    Py_RETURN_NONE;
}

PyObject *stop_callbacks(PyObject *module, PyObject *unused) {
    Py_DECREF(pause_callbacks(module, unused));
    stopped = true;
    return resume_callbacks(module, unused);
}

/* False once Python is exiting. */
static bool take_gil(PyGILState_STATE *gil) {
    pthread_mutex_lock(&door);
    bool running = !stopped;
    if (running)
        *gil = PyGILState_Ensure();
    pthread_mutex_unlock(&door);
    return running;
}

/* The stream carries text, so the exception travels as its description. NULL if it has none. */
static PyObject *take_description(void) {
    PyObject *type, *exception, *traceback;
    PyErr_Fetch(&type, &exception, &traceback);
    PyErr_NormalizeException(&type, &exception, &traceback);
    if (traceback)
        PyException_SetTraceback(exception, traceback);
    PyObject *text = call_helper("anystream._callbacks", "describe", exception);
    PyErr_Clear();
    Py_XDECREF(type);
    Py_XDECREF(exception);
    Py_XDECREF(traceback);
    return text;
}

static anys_status run_call(anys_status status, void *function) {
    PyGILState_STATE gil;
    if (!take_gil(&gil))
        return anys_fail(ANYS_ERROR_ABANDONED, "Python is exiting");
    PyObject *result = PyObject_CallNoArgs(function);
    bool raised = !result;
    PyObject *text = raised ? take_description() : NULL;
    Py_XDECREF(result);
    Py_DECREF((PyObject *)function);
    /* Last, since a finaliser's own calls could replace the message. */
    status = raised
                 ? anys_fail(ANYS_ERROR_USER, text ? PyBytes_AsString(text) : "a Python exception")
                 : ANYS_OK;
    Py_XDECREF(text);
    gil_awaited--;
    PyGILState_Release(gil);
    return status;
}

PyObject *queue_call(anys_stream *stream, PyObject *function) {
    anys_status status = anys_stream_call(stream, run_call, function);
    if (status < 0)
        return raise_status(status);
    /* The function cannot have run yet, since we have the GIL. */
    Py_INCREF(function);
    gil_awaited++;
    Py_RETURN_NONE;
}

static void run_notification(anys_status status, void *function) {
    PyGILState_STATE gil;
    if (!take_gil(&gil))
        return;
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
