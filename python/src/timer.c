/* anystream.Measurement, and the call behind measure and compare. */
#include "native.h"

PyTypeObject *measurement_type;

typedef struct measurement_object {
    PyObject_HEAD anys_measurement *measurement;
} measurement_object;

/* Passed to each function of the run. */
typedef struct candidate {
    anys_measure_work work;
    PyObject *queue, *set_up;
    blocked *state;
} candidate;

static anys_status call_python(blocked *state, PyObject *function) {
    end_blocking(state);
    PyObject *result = PyErr_CheckSignals() < 0 ? NULL : PyObject_CallNoArgs(function);
    Py_XDECREF(result);
    begin_blocking(state);
    return result ? ANYS_OK : ANYS_ERROR_USER;
}

static anys_status queue(anys_stream *stream, void *user) {
    return call_python(((candidate *)user)->state, ((candidate *)user)->queue);
}

static anys_status set_up(anys_stream *stream, void *user) {
    return call_python(((candidate *)user)->state, ((candidate *)user)->set_up);
}

static PyObject *wrap_results(anys_measurement **results, Py_ssize_t count) {
    PyObject *list = PyList_New(count);
    for (Py_ssize_t i = 0; i < count; i++) {
        measurement_object *item =
            list ? (measurement_object *)PyType_GenericAlloc(measurement_type, 0) : NULL;
        if (item) {
            item->measurement = results[i];
            PyList_SetItem(list, i, (PyObject *)item);
        } else {
            anys_measurement_release(results[i]);
            Py_CLEAR(list);
        }
    }
    return list;
}

/* `model` has all but its `queue`. */
static PyObject *run(anys_stream *stream, PyObject *functions, candidate model,
                     const anys_measure_options *options) {
    Py_ssize_t count = PyTuple_Size(functions);
    candidate *candidates = PyMem_Calloc((size_t)count, sizeof *candidates);
    const anys_measure_work **works = PyMem_Calloc((size_t)count, sizeof(anys_measure_work *));
    anys_measurement **results = PyMem_Calloc((size_t)count, sizeof(anys_measurement *));
    bool good = candidates && works && results;
    if (!good)
        PyErr_NoMemory();
    for (Py_ssize_t i = 0; good && i < count; i++) {
        candidates[i] = model;
        candidates[i].queue = PyTuple_GetItem(functions, i);
        candidates[i].work.user = &candidates[i];
        works[i] = &candidates[i].work;
        good = require_callable(candidates[i].queue);
    }
    PyObject *list = NULL;
    if (good) {
        begin_blocking(model.state);
        anys_status status = anys_measure_compare(stream, works, (uint32_t)count, options, results);
        end_blocking(model.state);
        list = status < 0 ? raise_status(status) : wrap_results(results, count);
    }
    PyMem_Free(candidates);
    PyMem_Free(works);
    PyMem_Free(results);
    return list;
}

static int to_count(PyObject *number, void *count) {
    *(uint64_t *)count = PyLong_Check(number) ? PyLong_AsUnsignedLongLong(number) : 0;
    if (PyErr_Occurred())
        PyErr_Format(PyExc_ValueError, "%R is no count", number);
    return PyLong_Check(number) ? !PyErr_Occurred() : raise_type_error("an int", number) != NULL;
}

PyObject *compare(PyObject *module, PyObject *args) {
    blocked state;
    candidate model = {{sizeof model.work, queue}, .state = &state};
    anys_measure_options options = {sizeof options};
    PyObject *stream, *functions, *budget;
    uint64_t least, most;
    int cold, drop_losers;
    if (!PyArg_ParseTuple(args, "O!O!OO&O&dOO&O&pp", stream_type, &stream, &PyTuple_Type,
                          &functions, &model.set_up, to_count, &model.work.bytes, to_count,
                          &model.work.operations, &options.precision, &budget, to_count, &least,
                          to_count, &most, &cold, &drop_losers) ||
        (model.set_up != Py_None && !require_callable(model.set_up)) ||
        (budget != Py_None && !to_timeout(budget, &options.budget_ns)))
        return NULL;
    /* To the library, 0 is the default. */
    options.budget_ns += budget != Py_None && !options.budget_ns;
    options.min_samples = least < UINT32_MAX ? (uint32_t)least : UINT32_MAX;
    options.max_samples = most < UINT32_MAX ? (uint32_t)most : UINT32_MAX;
    options.flags =
        (cold ? ANYS_MEASURE_COLD_CACHE : 0) | (drop_losers ? ANYS_MEASURE_DROP_LOSERS : 0);
    model.work.set_up = model.set_up == Py_None ? NULL : set_up;
    return run(((stream_object *)stream)->stream, functions, model, &options);
}

static void dealloc(measurement_object *self) {
    anys_measurement_release(self->measurement);
    free_object((PyObject *)self);
}

static PyObject *get_figure(measurement_object *self, void *offset) {
    return PyFloat_FromDouble(*(double *)(void *)((char *)self->measurement + (size_t)offset));
}

static PyObject *get_method(measurement_object *self, void *unused) {
    return PyUnicode_FromString(anys_method_name(self->measurement->method));
}

static PyObject *get_stop(measurement_object *self, void *unused) {
    return PyUnicode_FromString(anys_stop_name(self->measurement->stop));
}

static PyObject *get_cold_cache(measurement_object *self, void *unused) {
    return PyBool_FromLong(self->measurement->cold_cache);
}

static PyObject *get_samples(measurement_object *self, void *unused) {
    PyObject *list = PyList_New(self->measurement->sample_count);
    for (Py_ssize_t i = 0; list && i < self->measurement->sample_count; i++) {
        PyObject *sample = PyFloat_FromDouble(self->measurement->samples_us[i]);
        if (!sample || PyList_SetItem(list, i, sample) < 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *quantile(measurement_object *self, PyObject *given) {
    double share = PyFloat_AsDouble(given),
           us = anys_measurement_quantile(self->measurement, share);
    if (PyErr_Occurred())
        return NULL;
    return isnan(us) ? PyErr_Format(PyExc_ValueError, "%R is not from 0 to 1", given)
                     : PyFloat_FromDouble(us);
}

static PyObject *represent(measurement_object *self) {
    const anys_measurement *taken = self->measurement;
    char text[256];
    snprintf(text, sizeof text,
             "<anystream.Measurement %.3f us (%.3f to %.3f), %u samples, %s, stopped by %s>",
             taken->median_us, taken->median_low_us, taken->median_high_us, taken->sample_count,
             anys_method_name(taken->method), anys_stop_name(taken->stop));
    return PyUnicode_FromString(text);
}

#define FIGURE(name) \
    { #name, (getter)get_figure, .closure = (void *)offsetof(anys_measurement, name) }

static PyGetSetDef properties[] = {
    FIGURE(median_us),
    FIGURE(median_low_us),
    FIGURE(median_high_us),
    FIGURE(confidence),
    FIGURE(mean_us),
    FIGURE(min_us),
    FIGURE(max_us),
    FIGURE(host_us),
    FIGURE(offset_us),
    FIGURE(tick_us),
    FIGURE(drift),
    FIGURE(gigabytes_per_second),
    FIGURE(operations_per_second),
    FIGURE(ratio),
    FIGURE(ratio_low),
    FIGURE(ratio_high),
    {"method", (getter)get_method},
    {"stop", (getter)get_stop},
    {"cold_cache", (getter)get_cold_cache},
    {"samples_us", (getter)get_samples},
    {NULL},
};

static PyMethodDef methods[] = {
    {"quantile", METHOD(quantile), METH_O,
     "quantile($self, share, /)\n--\n\nThe time below which that share of the samples lie."},
    {NULL},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "What the timer found. Times are in microseconds."},
    {Py_tp_dealloc, SLOT(dealloc)},
    {Py_tp_repr, SLOT(represent)},
    {Py_tp_methods, methods},
    {Py_tp_getset, properties},
    {0},
};

PyType_Spec measurement_spec = {"anystream.Measurement", sizeof(measurement_object), 0,
                                Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE,
                                slots};
