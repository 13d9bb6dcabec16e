/* Waiting for any or all of many events. */
#include "native.h"

typedef struct event_list {
    anys_event **events;
    size_t count;
    uint64_t timeout_ns;
} event_list;

/* Call drop_events even if this fails. */
static bool read_events(PyObject *args, PyObject *keywords, const char *format, event_list *list) {
    static char *names[] = {"events", "timeout", NULL};
    PyObject *given, *seconds = Py_None, *items;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, format, names, &given, &seconds) ||
        !to_timeout(seconds, &list->timeout_ns) || !(items = PySequence_Tuple(given)))
        return false;
    list->events = PyMem_Calloc((size_t)Py_SIZE(items), sizeof(anys_event *));
    bool good = list->events;
    if (!good)
        PyErr_NoMemory();
    for (Py_ssize_t i = 0; good && i < Py_SIZE(items); i++) {
        const event_object *event = to_event(PyTuple_GetItem(items, i));
        good = event && (list->events[list->count++] = retain_event(event));
    }
    Py_DECREF(items);
    return good;
}

static PyObject *drop_events(event_list *list, PyObject *result) {
    for (size_t i = 0; i < list->count; i++)
        anys_event_release(list->events[i]);
    PyMem_Free(list->events);
    return result;
}

PyObject *wait_any(PyObject *module, PyObject *args, PyObject *keywords) {
    event_list list = {0};
    if (!read_events(args, keywords, "O|O:wait_any", &list))
        return drop_events(&list, NULL);
    size_t index = 0;
    anys_status status, outcome = ANYS_OK;
    BLOCKING(status,
             anys_event_wait_any(list.events, list.count, list.timeout_ns, &index, &outcome));
    if (status < 0)
        return drop_events(&list, raise_status(status));
    return drop_events(&list,
                       outcome < 0 ? raise_with_index(outcome, index) : PyLong_FromSize_t(index));
}

PyObject *wait_all(PyObject *module, PyObject *args, PyObject *keywords) {
    event_list list = {0};
    if (!read_events(args, keywords, "O|O:wait_all", &list))
        return drop_events(&list, NULL);
    anys_status status;
    BLOCKING(status, anys_event_wait_all(list.events, list.count, list.timeout_ns));
    return drop_events(&list, none_or_raise(status));
}
