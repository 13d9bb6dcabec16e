/* anystream.Stream. */
#include "native.h"

#include <string.h>

PyTypeObject *stream_type;

/* current_stream makes and drops one at every call. */
static stream_object *spare;

PyObject *new_stream_object(PyTypeObject *type, anys_stream *stream, PyObject *loan) {
    stream_object *self;
    if (spare && type == stream_type) {
        self = (stream_object *)PyObject_Init((PyObject *)spare, type);
        spare = NULL;
    } else if (!(self = (stream_object *)PyType_GenericAlloc(type, 0))) {
        anys_stream_release(stream);
        return NULL;
    }
    self->stream = stream;
    loan = loan ? loan : loan_of(stream);
    if (loan) {
        begin_loan(self, loan);
        if (!PyObject_GC_IsTracked((PyObject *)self))
            PyObject_GC_Track(self);
    }
    return (PyObject *)self;
}

/* An owner may well hold on to our object for it. */
static int traverse(stream_object *self, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE((PyObject *)self));
    Py_VISIT(self->loan);
    return 0;
}

static void dealloc(stream_object *self) {
    PyObject_GC_UnTrack(self);
    anys_stream_release(self->stream);
    if (self->loan)
        end_loan(self);
    if (spare || !Py_IS_TYPE((PyObject *)self, stream_type)) {
        free_object((PyObject *)self);
        return;
    }
    spare = self;
    Py_DECREF((PyObject *)stream_type);
}

stream_object *to_stream(PyObject *given) {
    PyObject *ours = PyObject_TypeCheck(given, stream_type)
                         ? Py_NewRef(given)
                         : call_helper("anystream._foreign", "as_stream", given);
    if (ours && !PyObject_TypeCheck(ours, stream_type)) {
        raise_type_error("a stream", ours);
        Py_CLEAR(ours);
    }
    return (stream_object *)ours;
}

anys_stream *retain_stream(PyObject *given, anys_device *device) {
    anys_stream *stream = NULL;
    if (given == Py_None) {
        device = device ? device : default_device();
        anys_status status = device ? anys_stream_current(device, &stream) : ANYS_OK;
        if (status < 0)
            raise_status(status);
        return stream;
    }
    stream_object *ours = to_stream(given);
    stream = ours ? anys_stream_retain(ours->stream) : NULL;
    Py_XDECREF((PyObject *)ours);
    return stream;
}

static PyObject *create(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    static char *names[] = {"device", "priority", "label", NULL};
    PyObject *given = Py_None;
    long long priority = 0;
    anys_stream_options options = {sizeof options};
    if ((keywords || Py_SIZE(args)) &&
        !PyArg_ParseTupleAndKeywords(args, keywords, "|O$Lz:Stream", names, &given, &priority,
                                     &options.label))
        return NULL;
    options.priority = priority;
    anys_device *device = to_device(given, NULL);
    if (!device)
        return NULL;
    anys_stream *stream = NULL;
    anys_status status;
    QUEUING(status, anys_stream_create(device, &options, &stream));
    return status < 0 ? raise_status(status) : new_stream_object(type, stream, NULL);
}

static PyObject *from_handle(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    static char *names[] = {"handle", "device", "owner", NULL};
    PyObject *number, *given = Py_None, *owner = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O!|O$O:from_handle", names, &PyLong_Type,
                                     &number, &given, &owner))
        return NULL;
    size_t handle = PyLong_AsSize_t(number);
    if (PyErr_Occurred())
        return PyErr_Format(PyExc_ValueError, "%R is no stream's handle", number);
    anys_device *device = to_device(given, NULL);
    PyObject *loan = NULL;
    if (!device || (owner != Py_None && !(loan = PyTuple_Pack(1, owner))))
        return NULL;
    anys_stream *stream;
    anys_status status = anys_stream_wrap(device, (void *)handle, &stream);
    PyObject *self = status < 0 ? raise_status(status) : new_stream_object(type, stream, loan);
    Py_XDECREF(loan);
    return self;
}

static PyObject *query(stream_object *self, PyObject *unused) {
    anys_status status;
    QUEUING(status, anys_stream_query(self->stream));
    return done_or_raise(status);
}

static PyObject *synchronize(stream_object *self, PyObject *const *args, Py_ssize_t count,
                             PyObject *keywords) {
    PyObject *seconds;
    uint64_t timeout_ns;
    if (!one_argument(args, count, keywords, "|O:synchronize", "timeout", &seconds) ||
        !to_timeout(seconds, &timeout_ns))
        return NULL;
    anys_status status;
    BLOCKING(status, anys_stream_synchronize_for(self->stream, timeout_ns));
    return none_or_raise(status);
}

static PyObject *wait_event(stream_object *self, PyObject *const *args, Py_ssize_t count,
                            PyObject *keywords) {
    PyObject *given;
    const event_object *event = one_argument(args, count, keywords, "O:wait_event", "event", &given)
                                    ? to_event(given)
                                    : NULL;
    if (!event)
        return NULL;
    anys_status status = ANYS_OK;
    if (event->event)
        QUEUING(status, anys_stream_wait_event(self->stream, event->event));
    return none_or_raise(status);
}

static PyObject *wait_stream(stream_object *self, PyObject *const *args, Py_ssize_t count,
                             PyObject *keywords) {
    PyObject *given;
    if (!one_argument(args, count, keywords, "O:wait_stream", "stream", &given))
        return NULL;
    if (given == Py_None)
        return raise_type_error("a stream", given);
    anys_stream *other = use_stream(given, NULL);
    if (!other)
        return NULL;
    anys_status status;
    QUEUING(status, anys_stream_wait_stream(self->stream, other));
    end_use(given, other);
    return none_or_raise(status);
}

static PyObject *record_event(stream_object *self, PyObject *const *args, Py_ssize_t count,
                              PyObject *keywords) {
    PyObject *given;
    if (!one_argument(args, count, keywords, "|O:record_event", "event", &given))
        return NULL;
    PyObject *result = given == Py_None ? PyType_GenericAlloc(event_type, 0) : Py_NewRef(given);
    event_object *event = result ? to_event(result) : NULL;
    if (!event || !record_on(event, self->stream))
        Py_CLEAR(result);
    return result;
}

static bool is_of(const stream_object *self, const char *backend) {
    return strcmp(anys_backend_name(anys_device_backend(anys_stream_device(self->stream))),
                  backend) == 0;
}

static PyObject *call(stream_object *self, PyObject *function) {
    if (!require_callable(function))
        return NULL;
    if (!is_of(self, "cpu"))
        return raise_status(anys_fail(ANYS_ERROR_UNSUPPORTED,
                                      "a GPU's stream that waited for the GIL could "
                                      "deadlock; use stream.record_event().notify(fn)"));
    return queue_call(self->stream, function);
}

static PyObject *clear_error(stream_object *self, PyObject *unused) {
    return none_or_raise(anys_stream_clear_error(self->stream));
}

static PyObject *is_capturing(stream_object *self, PyObject *unused) {
    uint32_t capturing;
    anys_status status = anys_stream_is_capturing(self->stream, &capturing);
    return status < 0 ? raise_status(status) : PyBool_FromLong(capturing);
}

static PyObject *range_begin(stream_object *self, PyObject *given) {
    const char *name;
    if (!PyArg_Parse(given, "s:range", &name))
        return NULL;
    anys_status status;
    QUEUING(status, anys_stream_range_begin(self->stream, name));
    return none_or_raise(status);
}

static PyObject *range_end(stream_object *self, PyObject *unused) {
    anys_status status;
    QUEUING(status, anys_stream_range_end(self->stream));
    return none_or_raise(status);
}

static PyObject *range(PyObject *self, PyObject *name) {
    static PyObject *type; /* kept, since ranges stay in hot loops */
    if (!type) {
        PyObject *helpers = PyImport_ImportModule("anystream._trace");
        type = helpers ? PyObject_GetAttrString(helpers, "Range") : NULL;
        Py_XDECREF(helpers);
    }
    return type ? PyObject_CallFunctionObjArgs(type, self, name, NULL) : NULL;
}

static PyObject *enter(stream_object *self, PyObject *unused) {
    anys_device *device = anys_stream_device(self->stream);
    if (!prefer_device(device))
        return NULL;
    anys_status status = ANYS_OK;
    if (keep_while_current(device, blocks_open_on(device), self->loan) &&
        (status = anys_stream_enter(self->stream)) == ANYS_OK)
        return Py_NewRef((PyObject *)self);
    stop_preferring_device(device);
    return raise_status(status);
}

static PyObject *leave(stream_object *self, PyObject *const *args, Py_ssize_t count) {
    anys_device *device = anys_stream_device(self->stream);
    size_t block = blocks_open_on(device);
    anys_status status = anys_stream_leave(self->stream);
    if (status != ANYS_ERROR_INVALID_ARGUMENT)
        stop_preferring_device(device);
    if (status < 0)
        return raise_status(status);
    return keep_while_current(device, block, NULL) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *get_device(stream_object *self, void *unused) {
    return device_object(anys_device_name(anys_stream_device(self->stream)));
}

static PyObject *get_device_index(stream_object *self, void *unused) {
    return PyLong_FromUnsignedLong(anys_device_index(anys_stream_device(self->stream)));
}

/* PyTorch's codes, in which ROCm is CUDA and 20 is a backend that it does not know. */
static PyObject *get_device_type(stream_object *self, void *unused) {
    if (is_of(self, "cuda") || is_of(self, "hip"))
        return PyLong_FromLong(1);
    if (is_of(self, "ze"))
        return PyLong_FromLong(12);
    return PyLong_FromLong(is_of(self, "cpu") ? 0 : 20);
}

static PyObject *get_handle(stream_object *self, void *unused) {
    void *native;
    anys_status status = anys_stream_native(self->stream, &native);
    return status < 0 ? raise_status(status) : PyLong_FromVoidPtr(native);
}

/* torch.cuda.stream, set_stream and graph take any object's stream_id for one of PyTorch's own, and
 * crash on a wrong one. PyTorch's id for a stream made elsewhere is its handle. */
static PyObject *get_id(stream_object *self, void *unused) {
    if (is_of(self, "cuda") || is_of(self, "hip"))
        return get_handle(self, NULL);
    return PyLong_FromUnsignedLongLong(anys_stream_id(self->stream));
}

static PyObject *get_priority(stream_object *self, void *unused) {
    return PyLong_FromLong(anys_stream_priority(self->stream));
}

static PyObject *get_label(stream_object *self, void *unused) {
    return PyUnicode_FromFormat("%s", anys_stream_label(self->stream));
}

static PyObject *cuda_stream(PyObject *self, PyObject *unused) {
    return Py_BuildValue("(iN)", 0, get_handle((stream_object *)self, NULL));
}

/* A property, so that hasattr tells consumers the truth. */
static PyObject *get_cuda_stream(stream_object *self, void *unused) {
    static PyMethodDef method = {"__cuda_stream__", cuda_stream, METH_NOARGS};
    if (!is_of(self, "cuda"))
        return PyErr_Format(PyExc_AttributeError, "only a CUDA stream has __cuda_stream__, not %R",
                            self);
    return PyCFunction_NewEx(&method, (PyObject *)self, NULL);
}

static PyObject *represent(stream_object *self) {
    const char *label = anys_stream_label(self->stream);
    return PyUnicode_FromFormat("<anystream.Stream device=%s id=%llu%s%s>",
                                anys_device_name(anys_stream_device(self->stream)),
                                (unsigned long long)anys_stream_id(self->stream),
                                *label ? " label=" : "", label);
}

static Py_hash_t hash(stream_object *self) {
    return (Py_hash_t)anys_stream_id(self->stream);
}

static PyObject *compare_streams(stream_object *self, PyObject *other, int operation) {
    if ((operation != Py_EQ && operation != Py_NE) || !PyObject_TypeCheck(other, stream_type))
        Py_RETURN_NOTIMPLEMENTED;
    return PyBool_FromLong((self->stream == ((stream_object *)other)->stream) ==
                           (operation == Py_EQ));
}

static PyMethodDef methods[] = {
    {"from_handle", METHOD(from_handle), METH_CLASS | METH_VARARGS | METH_KEYWORDS,
     "from_handle($type, handle, device=None, *, owner=None)\n--\n\nBorrows a vendor's stream, "
     "keeping `owner` alive."},
    {"query", METHOD(query), METH_NOARGS, "query($self)\n--\n\nWhether all its work is done."},
    {"synchronize", METHOD(synchronize), FAST_WITH_KEYWORDS,
     "synchronize($self, timeout=None)\n--\n\nWaits for the work queued so far."},
    {"wait_event", METHOD(wait_event), FAST_WITH_KEYWORDS,
     "wait_event($self, event)\n--\n\nMakes later work wait for the event."},
    {"wait_stream", METHOD(wait_stream), FAST_WITH_KEYWORDS,
     "wait_stream($self, stream)\n--\n\nMakes later work wait for the other's so far."},
    {"record_event", METHOD(record_event), FAST_WITH_KEYWORDS,
     "record_event($self, event=None)\n--\n\nRecords the event, or a new one, and returns it."},
    {"call", METHOD(call), METH_O,
     "call($self, fn, /)\n--\n\nCalls fn() in stream order. For CPU streams."},
    {"clear_error", METHOD(clear_error), METH_NOARGS,
     "clear_error($self)\n--\n\nFrees later work from the failures of earlier work."},
    {"is_capturing", METHOD(is_capturing), METH_NOARGS,
     "is_capturing($self)\n--\n\nWhether it is being captured into a graph."},
    {"range", range, METH_O,
     "range($self, name, /)\n--\n\nA block that names the work queued on this stream in it, by any "
     "framework, in a timeline."},
    {"range_begin", METHOD(range_begin), METH_O,
     "range_begin($self, name, /)\n--\n\nOpens such a range where no block fits, as in a hook."},
    {"range_end", METHOD(range_end), METH_NOARGS,
     "range_end($self)\n--\n\nCloses the innermost range."},
    {"__enter__", METHOD(enter), METH_NOARGS},
    {"__exit__", METHOD(leave), METH_FASTCALL},
    {NULL},
};

static PyGetSetDef properties[] = {
    {"device", (getter)get_device},
    {"device_index", (getter)get_device_index},
    {"device_type", (getter)get_device_type},
    {"stream_id", (getter)get_id},
    {"native_handle", (getter)get_handle},
    {"priority", (getter)get_priority},
    {"label", (getter)get_label},
    {"__cuda_stream__", (getter)get_cuda_stream},
    {NULL},
};

static PyType_Slot slots[] = {
    {Py_tp_doc,
     "Stream(device=None, *, priority=0, label=None)\n--\n\nA queue of work that runs in order."},
    {Py_tp_new, SLOT(create)},
    {Py_tp_dealloc, SLOT(dealloc)},
    {Py_tp_traverse, SLOT(traverse)},
    {Py_tp_repr, SLOT(represent)},
    {Py_tp_hash, SLOT(hash)},
    {Py_tp_richcompare, SLOT(compare_streams)},
    {Py_tp_methods, methods},
    {Py_tp_getset, properties},
    {0},
};

PyType_Spec stream_spec = {"anystream.Stream", sizeof(stream_object), 0,
                           Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_IMMUTABLETYPE,
                           slots};
