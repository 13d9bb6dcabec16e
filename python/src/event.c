/* anystream.Event. */
#include "native.h"

PyTypeObject *event_type;

event_object *to_event(PyObject *given) {
    if (PyObject_TypeCheck(given, event_type))
        return (event_object *)given;
    raise_type_error("an anystream.Event", given);
    return NULL;
}

static bool bind(event_object *self, anys_device *device) {
    if (self->backend && self->backend != anys_device_backend(device))
        return PyErr_Format(error_type, "the event is for %s, not %s",
                            anys_backend_name(self->backend), anys_device_name(device));
    anys_status status = anys_event_create(device, self->flags, &self->event);
    return status == ANYS_OK || raise_status(status);
}

/* Its own, or the one that it would take now. */
static anys_device *device_of(const event_object *self) {
    if (self->event)
        return anys_event_device(self->event);
    anys_device *device = default_device();
    if (!device || !self->backend || anys_device_backend(device) == self->backend)
        return device;
    anys_status status = anys_device_get(anys_backend_name(self->backend), &device);
    return status == ANYS_OK ? device : (anys_device *)raise_status(status);
}

anys_event *retain_event(const event_object *self) {
    if (self->event)
        return anys_event_retain(self->event);
    anys_device *device = device_of(self);
    anys_event *stand_in = NULL;
    anys_status status = device ? anys_event_create(device, 0, &stand_in) : ANYS_OK;
    if (status < 0)
        raise_status(status);
    return stand_in;
}

bool record_on(event_object *self, anys_stream *stream) {
    if (!self->event && !bind(self, anys_stream_device(stream)))
        return false;
    anys_status status;
    QUEUING(status, anys_event_record(self->event, stream));
    return status == ANYS_OK || raise_status(status);
}

static PyObject *create(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    static char *names[] = {"device",       "enable_timing", "blocking",
                            "interprocess", "external",      NULL};
    PyObject *given = Py_None;
    int timing = 0, blocking = 0, interprocess = 0, external = 0;
    if ((keywords || Py_SIZE(args)) &&
        !PyArg_ParseTupleAndKeywords(args, keywords, "|O$pppp:Event", names, &given, &timing,
                                     &blocking, &interprocess, &external))
        return NULL;
    bool indexed = false;
    anys_device *device = given == Py_None ? NULL : to_device(given, &indexed);
    event_object *self =
        given == Py_None || device ? (event_object *)PyType_GenericAlloc(type, 0) : NULL;
    if (!self)
        return NULL;
    self->backend = device ? anys_device_backend(device) : NULL;
    self->flags = (timing ? ANYS_EVENT_TIMING : 0) | (blocking ? ANYS_EVENT_BLOCKING : 0) |
                  (interprocess ? ANYS_EVENT_INTERPROCESS : 0) |
                  (external ? ANYS_EVENT_EXTERNAL : 0);
    if (indexed && !bind(self, device))
        Py_CLEAR(self);
    return (PyObject *)self;
}

/* Takes over the reference. */
static PyObject *adopt(PyTypeObject *type, anys_status status, anys_event *event) {
    event_object *self =
        (event_object *)(status < 0 ? raise_status(status) : PyType_GenericAlloc(type, 0));
    if (!self) {
        anys_event_release(event);
        return NULL;
    }
    self->event = event;
    self->flags = anys_event_flags(event);
    gil_awaited += (self->flags & ANYS_EVENT_MANUAL) != 0;
    return (PyObject *)self;
}

static void dealloc(event_object *self) {
    gil_awaited -= (self->flags & ANYS_EVENT_MANUAL) != 0;
    anys_event_release(self->event);
    free_object((PyObject *)self);
}

static PyObject *record(event_object *self, PyObject *const *args, Py_ssize_t count,
                        PyObject *keywords) {
    PyObject *given;
    if (!one_argument(args, count, keywords, "|O:record", "stream", &given))
        return NULL;
    anys_device *device = given == Py_None ? device_of(self) : NULL;
    anys_stream *stream = given != Py_None || device ? use_stream(given, device) : NULL;
    if (!stream)
        return NULL;
    bool recorded = record_on(self, stream);
    end_use(given, stream);
    return recorded ? Py_NewRef(Py_None) : NULL;
}

static PyObject *wait_on_stream(event_object *self, PyObject *const *args, Py_ssize_t count,
                                PyObject *keywords) {
    PyObject *given;
    anys_stream *stream = one_argument(args, count, keywords, "|O:wait", "stream", &given)
                              ? use_stream(given, NULL)
                              : NULL;
    if (!stream)
        return NULL;
    anys_status status = ANYS_OK;
    if (self->event)
        QUEUING(status, anys_stream_wait_event(stream, self->event));
    end_use(given, stream);
    return none_or_raise(status);
}

static PyObject *query(event_object *self, PyObject *unused) {
    return done_or_raise(self->event ? anys_event_query(self->event) : ANYS_OK);
}

static PyObject *synchronize(event_object *self, PyObject *const *args, Py_ssize_t count,
                             PyObject *keywords) {
    PyObject *seconds;
    uint64_t timeout_ns = ANYS_FOREVER;
    if (!one_argument(args, count, keywords, "|O:synchronize", "timeout", &seconds) ||
        (seconds != Py_None && !to_timeout(seconds, &timeout_ns)))
        return NULL;
    if (!self->event)
        Py_RETURN_NONE;
    /* A complete event keeps the GIL, but observers must still hear of the wait. That can time out
     * only if another thread has just recorded it again. */
    anys_status status = anys_event_query(self->event) == ANYS_OK
                             ? anys_event_synchronize_for(self->event, 0)
                             : ANYS_ERROR_TIMEOUT;
    if (status == ANYS_ERROR_TIMEOUT)
        BLOCKING(status, anys_event_synchronize_for(self->event, timeout_ns));
    return none_or_raise(status);
}

/* NULL if any would do. */
static const anys_backend *backend_of(const event_object *self) {
    return self->event ? anys_device_backend(anys_event_device(self->event)) : self->backend;
}

/* Programs and tests written for PyTorch look for these words. */
static PyObject *refuse_to_time(anys_status status) {
    if (status == ANYS_ERROR_TIMING_DISABLED)
        anys_fail(status, "Both events must be created with argument 'enable_timing=True'.");
    else if (status == ANYS_ERROR_NOT_RECORDED)
        anys_fail(status, "Both events must be recorded before calculating elapsed time.");
    else if (status == ANYS_ERROR_NOT_READY)
        anys_fail(status, "Both events must be completed before calculating elapsed time.");
    return raise_status(status);
}

static PyObject *elapsed_time(event_object *self, PyObject *const *args, Py_ssize_t count,
                              PyObject *keywords) {
    PyObject *given;
    const event_object *end =
        one_argument(args, count, keywords, "O:elapsed_time", "end_event", &given) ? to_event(given)
                                                                                   : NULL;
    if (!end)
        return NULL;
    const anys_backend *first = backend_of(self), *second = backend_of(end);
    if (first && second && first != second)
        return raise_status(
            anys_fail(ANYS_ERROR_DEVICE_MISMATCH, "the events are for different kinds of device"));
    if (!self->event || !end->event)
        return refuse_to_time(self->flags & end->flags & ANYS_EVENT_TIMING
                                  ? ANYS_ERROR_NOT_RECORDED
                                  : ANYS_ERROR_TIMING_DISABLED);
    double milliseconds;
    anys_status status = anys_event_elapsed_time(self->event, end->event, &milliseconds);
    return status < 0 ? refuse_to_time(status) : PyFloat_FromDouble(milliseconds);
}

static PyObject *notify(event_object *self, PyObject *args, PyObject *keywords) {
    static char *names[] = {"fn", "timeout", NULL};
    PyObject *function, *seconds = Py_None;
    uint64_t timeout_ns;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O|$O:notify", names, &function, &seconds) ||
        !require_callable(function) || !to_timeout(seconds, &timeout_ns))
        return NULL;
    anys_event *event = retain_event(self);
    PyObject *result = event ? queue_notification(event, function, timeout_ns) : NULL;
    anys_event_release(event);
    return result;
}

static PyObject *await(PyObject *self) {
    return call_helper("anystream._callbacks", "awaitable", self);
}

static PyObject *manual(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    static char *names[] = {"timeout", "device", NULL};
    PyObject *seconds, *given = Py_None;
    uint64_t timeout_ns;
    anys_device *device;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O|O:manual", names, &seconds, &given) ||
        !to_timeout(seconds, &timeout_ns) || !(device = to_device(given, NULL)))
        return NULL;
    anys_event *event = NULL;
    anys_status status = anys_event_create_manual(device, timeout_ns, &event);
    return adopt(type, status, event);
}

static PyObject *signal_event(event_object *self, PyObject *const *args, Py_ssize_t count,
                              PyObject *keywords) {
    PyObject *error;
    if (!one_argument(args, count, keywords, "|O:signal", "error", &error))
        return NULL;
    if (!(self->flags & ANYS_EVENT_MANUAL))
        return PyErr_Format(PyExc_ValueError, "only an event from Event.manual can be signalled");
    if (error == Py_None)
        return none_or_raise(anys_event_signal(self->event, ANYS_OK));
    PyObject *text = PyExceptionInstance_Check(error)
                         ? call_helper("anystream._callbacks", "describe", error)
                         : raise_type_error("an exception or None", error);
    if (!text)
        return NULL;
    anys_status outcome = anys_fail(ANYS_ERROR_USER, PyBytes_AsString(text));
    Py_DECREF(text);
    return none_or_raise(anys_event_signal(self->event, outcome));
}

static PyObject *ipc_handle(event_object *self, PyObject *unused) {
    if (!(self->flags & ANYS_EVENT_INTERPROCESS))
        return PyErr_Format(error_type, "only an event made with interprocess=True has a handle");
    anys_device *device = device_of(self);
    if (!device || (!self->event && !bind(self, device)))
        return NULL;
    char handle[ANYS_IPC_HANDLE_BYTES];
    anys_status status = anys_event_ipc_handle(self->event, handle);
    return status < 0 ? raise_status(status) : PyBytes_FromStringAndSize(handle, sizeof handle);
}

static PyObject *from_ipc_handle(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    static char *names[] = {"device", "handle", NULL};
    PyObject *given;
    const char *handle;
    Py_ssize_t bytes;
    anys_device *device;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "Oy#:from_ipc_handle", names, &given, &handle,
                                     &bytes) ||
        !(device = to_device(given, NULL)))
        return NULL;
    anys_event *event = NULL;
    anys_status status;
    QUEUING(status, anys_event_ipc_open(device, handle, (size_t)bytes, 0, &event));
    return adopt(type, status, event);
}

static PyObject *reduce(event_object *self, PyObject *unused) {
    if (!(self->flags & ANYS_EVENT_INTERPROCESS))
        return PyErr_Format(PyExc_TypeError,
                            "cannot pickle an event made without interprocess=True");
    PyObject *handle = ipc_handle(self, NULL);
    if (!handle)
        return NULL;
    return Py_BuildValue("(N(sN))",
                         PyObject_GetAttrString((PyObject *)Py_TYPE(self), "from_ipc_handle"),
                         anys_device_name(anys_event_device(self->event)), handle);
}

static const char *device_name_of(const event_object *self) {
    anys_device *device = device_of(self);
    if (!device)
        return NULL;
    return self->event ? anys_device_name(device) : anys_backend_name(anys_device_backend(device));
}

static PyObject *get_device(event_object *self, void *unused) {
    const char *name = device_name_of(self);
    return name ? device_object(name) : NULL;
}

static PyObject *get_id(event_object *self, void *unused) {
    return PyLong_FromUnsignedLongLong(anys_event_id(self->event));
}

static PyObject *represent(event_object *self) {
    const char *name = device_name_of(self);
    return name ? PyUnicode_FromFormat("<anystream.Event device=%s event_id=%llu>", name,
                                       (unsigned long long)anys_event_id(self->event))
                : NULL;
}

static PyMethodDef methods[] = {
    {"record", METHOD(record), FAST_WITH_KEYWORDS,
     "record($self, stream=None)\n--\n\nMarks the stream's work so far."},
    {"wait", METHOD(wait_on_stream), FAST_WITH_KEYWORDS,
     "wait($self, stream=None)\n--\n\nMakes the stream's later work wait for it."},
    {"query", METHOD(query), METH_NOARGS, "query($self)\n--\n\nWhether it is complete."},
    {"synchronize", METHOD(synchronize), FAST_WITH_KEYWORDS,
     "synchronize($self, timeout=None)\n--\n\nWaits until it is complete."},
    {"elapsed_time", METHOD(elapsed_time), FAST_WITH_KEYWORDS,
     "elapsed_time($self, end_event)\n--\n\nThe milliseconds from this to the other."},
    {"notify", METHOD(notify), METH_VARARGS | METH_KEYWORDS,
     "notify($self, fn, *, timeout=None)\n--\n\nCalls fn(error) on another thread when it ends; "
     "error is None on success."},
    {"manual", METHOD(manual), METH_CLASS | METH_VARARGS | METH_KEYWORDS,
     "manual($type, timeout, device=None)\n--\n\nAn event that is pending until signal(), or fails "
     "at the timeout."},
    {"signal", METHOD(signal_event), FAST_WITH_KEYWORDS,
     "signal($self, error=None)\n--\n\nCompletes a manual event, or fails it with an exception's "
     "description."},
    {"ipc_handle", METHOD(ipc_handle), METH_NOARGS,
     "ipc_handle($self)\n--\n\nBytes from which another process opens it."},
    {"from_ipc_handle", METHOD(from_ipc_handle), METH_CLASS | METH_VARARGS | METH_KEYWORDS,
     "from_ipc_handle($type, device, handle)\n--\n\nOpens another process's event."},
    {"__reduce__", METHOD(reduce), METH_NOARGS},
    {NULL},
};

static PyGetSetDef properties[] = {
    {"device", (getter)get_device}, {"event_id", (getter)get_id}, {NULL}};

static PyType_Slot slots[] = {
    {Py_tp_doc, "Event(device=None, *, enable_timing=False, blocking=False, interprocess=False, "
                "external=False)\n--\n\nA mark in a stream, to wait for and to time."},
    {Py_tp_new, SLOT(create)},
    {Py_tp_dealloc, SLOT(dealloc)},
    {Py_tp_repr, SLOT(represent)},
    {Py_am_await, SLOT(await)},
    {Py_tp_methods, methods},
    {Py_tp_getset, properties},
    {0},
};

PyType_Spec event_spec = {"anystream.Event", sizeof(event_object), 0,
                          Py_TPFLAGS_BASETYPE | Py_TPFLAGS_IMMUTABLETYPE, slots};
