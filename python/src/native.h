/* The extension module: anystream's C API as Python objects, with no logic of its own. */
#ifndef ANYS_PYTHON_NATIVE_H
#define ANYS_PYTHON_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <anystream/anystream.h>

#include <stdbool.h>
#include <sys/queue.h>

#define METHOD(function) ((PyCFunction)(void (*)(void))(function))
#define SLOT(function) (__extension__(void *)(function))
#define FAST_WITH_KEYWORDS (METH_FASTCALL | METH_KEYWORDS)

typedef struct stream_object {
    PyObject_HEAD anys_stream *stream;
    /* NULL, or a tuple of the foreign object whose handle it borrows. Python frees a long chain of
     * tuples without recursion. */
    PyObject *loan;
    LIST_ENTRY(stream_object) among_borrowers;
} stream_object;

typedef struct event_object {
    PyObject_HEAD anys_event *event; /* NULL until it has a device */
    anys_backend *backend;           /* the one that it was promised until then, or NULL */
    uint32_t flags;
} event_object;

extern PyTypeObject *stream_type, *event_type, *measurement_type;
extern PyType_Spec stream_spec, event_spec, measurement_spec;

/* errors.c. The functions raise this thread's last error, unless an exception is set already. */
extern PyObject *error_type;
PyObject *raise_status(anys_status status);
PyObject *raise_with_index(anys_status status, size_t index);
PyObject *exception_for(anys_status status);
PyObject *raise_type_error(const char *expected, PyObject *given);

static inline PyObject *none_or_raise(anys_status status) {
    return status < 0 ? raise_status(status) : Py_NewRef(Py_None);
}

static inline PyObject *done_or_raise(anys_status status) {
    return status < 0 ? raise_status(status) : Py_NewRef(status == ANYS_OK ? Py_True : Py_False);
}

/* arguments.c. Each returns false, or NULL, with an exception set. */
bool parse_slowly(PyObject *const *args, Py_ssize_t count, PyObject *keywords, const char *format,
                  const char *name, PyObject **value);

/* The one argument of a fast method. `format` is "O:method", or "|O:method" for a default of None.
 */
static inline bool one_argument(PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                                const char *format, const char *name, PyObject **value) {
    *value = count == 1 ? args[0] : Py_None;
    if (!keywords && (count == 1 || (count == 0 && format[0] == '|')))
        return true;
    return parse_slowly(args, count, keywords, format, name, value);
}

bool to_timeout(PyObject *seconds, uint64_t *timeout_ns);
bool require_callable(PyObject *function);

/* Calls a function of one of the package's Python modules, which is imported only now. */
PyObject *call_helper(const char *module, const char *function, PyObject *argument);

/* device.c */
anys_device *default_device(void);
/* None is the default device. `indexed`, unless NULL, tells whether one was named with its index.
 */
anys_device *to_device(PyObject *given, bool *indexed);
PyObject *device_object(const char *name);
bool prefer_device(anys_device *device);
void stop_preferring_device(const anys_device *device);
size_t blocks_open_on(const anys_device *device);
void prefer_backend_of(anys_device *device);

/* loans.c. A loan may be NULL, for none. */
PyObject *loan_of(const anys_stream *stream);
void begin_loan(stream_object *self, PyObject *loan);
void end_loan(stream_object *self);
/* Replaces the loan of the stream that is current in that block; 0 is outside all. */
bool keep_while_current(const anys_device *device, size_t block, PyObject *loan);

/* threads.c */
/* Queued calls and live manual events, through which a stream can be waiting for Python. */
extern size_t gil_awaited;
typedef struct blocked {
    PyThreadState *thread;
    /* The check of whoever called into Python. */
    anys_status (*outer_check)(void *user);
    void *outer_user;
} blocked;
/* Between these the GIL is released, and waits answer Ctrl-C. */
void begin_blocking(blocked *state);
void end_blocking(blocked *state);
PyObject *queue_call(anys_stream *stream, PyObject *function);
PyObject *queue_notification(anys_event *event, PyObject *function, uint64_t timeout_ns);
PyObject *pause_callbacks(PyObject *module, PyObject *unused);
PyObject *resume_callbacks(PyObject *module, PyObject *unused);
PyObject *stop_callbacks(PyObject *module, PyObject *unused);

#define BLOCKING(status, call)  \
    do {                        \
        blocked state;          \
        begin_blocking(&state); \
        (status) = (call);      \
        end_blocking(&state);   \
    } while (0)

/* A driver can block a call until earlier work ends, and that work may be waiting for the GIL. */
#define QUEUING(status, call)       \
    do {                            \
        if (gil_awaited)            \
            BLOCKING(status, call); \
        else                        \
            (status) = (call);      \
    } while (0)

/* stream.c */
/* Takes over the reference. With no loan, it shares that of another object of the stream. */
PyObject *new_stream_object(PyTypeObject *type, anys_stream *stream, PyObject *loan);
/* A new reference to ours for any kind of stream. */
stream_object *to_stream(PyObject *given);
/* A reference to any kind of stream, or for None to the current one of `device`, which may be NULL.
 */
anys_stream *retain_stream(PyObject *given, anys_device *device);

/* Ours are borrowed from their Python object, which saves two atomic operations. */
static inline anys_stream *use_stream(PyObject *given, anys_device *device) {
    return Py_IS_TYPE(given, stream_type) ? ((stream_object *)given)->stream
                                          : retain_stream(given, device);
}

static inline void end_use(PyObject *given, anys_stream *stream) {
    if (!Py_IS_TYPE(given, stream_type))
        anys_stream_release(stream);
}

/* event.c */
event_object *to_event(PyObject *given);
/* A reference to its event, or to one never recorded if it has no device yet. */
anys_event *retain_event(const event_object *self);
bool record_on(event_object *event, anys_stream *stream);

/* waits.c */
PyObject *wait_any(PyObject *module, PyObject *args, PyObject *keywords);
PyObject *wait_all(PyObject *module, PyObject *args, PyObject *keywords);

/* listing.c */
PyObject *devices(PyObject *module, PyObject *args, PyObject *keywords);
PyObject *capabilities(PyObject *module, PyObject *given);

/* timer.c */
PyObject *compare(PyObject *module, PyObject *args);

/* trace.c */
PyObject *start_trace(PyObject *module, PyObject *args, PyObject *keywords);
PyObject *flush_trace(PyObject *module, PyObject *unused);
PyObject *stop_trace(PyObject *module, PyObject *unused);
PyObject *unfinished(PyObject *module, PyObject *unused);

static inline void free_object(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    (__extension__(freefunc) PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

#endif
