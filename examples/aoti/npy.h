/* Arrays on the host, and NumPy's .npy files. A failure is explained, and ends the process. */
#ifndef AOTI_NPY_H
#define AOTI_NPY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define MAX_RANK 64

typedef struct element_type {
    const char *name; /* PyTorch's */
    char kind;        /* NumPy's */
    int bytes;
} element_type;

/* Ends with a NULL name. */
extern const element_type element_types[];

typedef struct array {
    const element_type *type;
    int64_t rank, sizes[MAX_RANK];
    bool by_columns; /* Fortran's order */
    void *data;      /* the caller frees it */
} array;

/* SIZE_MAX if they are too many to count. */
size_t array_bytes(const array *values);
void array_allocate(array *values);

/* Fills in all but the data. Returns NULL, or what is wrong as the rest of a sentence. */
const char *npy_read_header(FILE *file, array *values);

array npy_read(const char *path);
void npy_write(const char *path, const array *values);

#endif
