/* Keeping alive the foreign objects whose handles we borrow, for as long as they can be reached. */
#include "native.h"

static LIST_HEAD(, stream_object) borrowers;
static bool any_kept;

PyObject *loan_of(const anys_stream *stream) {
    const stream_object *other;
    LIST_FOREACH(other, &borrowers, among_borrowers) {
        if (other->stream == stream)
            return other->loan;
    }
    return NULL;
}

void begin_loan(stream_object *self, PyObject *loan) {
    self->loan = Py_NewRef(loan);
    LIST_INSERT_HEAD(&borrowers, self, among_borrowers);
}

void end_loan(stream_object *self) {
    LIST_REMOVE(self, among_borrowers);
    Py_CLEAR(self->loan);
}

bool keep_while_current(const anys_device *device, size_t block, PyObject *loan) {
    any_kept |= loan != NULL;
    if (!any_kept)
        return true;
    PyObject *kept = PyThreadState_GetDict();
    PyObject *key =
        kept ? PyUnicode_FromFormat("anystream %p %zu", device, block) : PyErr_NoMemory();
    bool good = key && PyDict_SetItem(kept, key, loan ? loan : Py_None) == 0;
    Py_XDECREF(key);
    return good;
}
