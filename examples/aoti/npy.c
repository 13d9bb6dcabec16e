#include "npy.h"

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Version 1.0, which NumPy writes for every array of numbers. The header's length follows. */
#define MAGIC "\x93NUMPY\x01\x00"
#define MAGIC_BYTES (sizeof MAGIC - 1)
#define PREAMBLE_BYTES (MAGIC_BYTES + 2)
#define ALIGNMENT 64
#define MAX_HEADER_BYTES 2048

/* NumPy has no bfloat16, so that travels as two raw bytes, as ml_dtypes saves it. */
const element_type element_types[] = {
    {"float16", 'f', 2}, {"float32", 'f', 4},   {"float64", 'f', 8},     {"bfloat16", 'V', 2},
    {"int8", 'i', 1},    {"int16", 'i', 2},     {"int32", 'i', 4},       {"int64", 'i', 8},
    {"uint8", 'u', 1},   {"uint16", 'u', 2},    {"uint32", 'u', 4},      {"uint64", 'u', 8},
    {"bool", 'b', 1},    {"complex64", 'c', 8}, {"complex128", 'c', 16}, {NULL},
};

size_t array_bytes(const array *values) {
    int64_t bytes = values->type->bytes;
    for (int64_t i = 0; i < values->rank; i++)
        if (__builtin_mul_overflow(bytes, values->sizes[i], &bytes))
            return SIZE_MAX;
    return (size_t)bytes;
}

void array_allocate(array *values) {
    size_t bytes = array_bytes(values);
    values->data = malloc(bytes ? bytes : 1);
    if (!values->data)
        err(EXIT_FAILURE, "cannot hold an array of %zu bytes", bytes);
}

/* The text from the value of `key` on, or "". Not every writer spaces and quotes as NumPy does. */
static const char *value_of(const char *header, const char *key) {
    const char *found = strstr(header, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* From such as "<f4'"; NULL if it is unknown or big-endian. */
static const element_type *parse_type(const char *text) {
    if ((text[0] != '<' && text[0] != '|') || !text[1])
        return NULL;
    char *end;
    long bytes = strtol(text + 2, &end, 10);
    for (const element_type *type = element_types; type->name; type++)
        if (type->kind == text[1] && type->bytes == bytes && strspn(end, "'\""))
            return type;
    return NULL;
}

/* From such as "(4, 8)". */
static bool parse_shape(const char *text, array *values) {
    if (*text++ != '(')
        return false;
    while (*text != ')') {
        char *end;
        errno = 0;
        int64_t size = strtoll(text, &end, 10);
        if (end == text || errno || size < 0 || values->rank == MAX_RANK)
            return false;
        values->sizes[values->rank++] = size;
        text = end + strspn(end, ", ");
    }
    return array_bytes(values) != SIZE_MAX;
}

const char *npy_read_header(FILE *file, array *values) {
    unsigned char preamble[PREAMBLE_BYTES];
    if (!fread(preamble, sizeof preamble, 1, file) || memcmp(preamble, MAGIC, MAGIC_BYTES) != 0)
        return "is no .npy file of version 1.0";

    char header[MAX_HEADER_BYTES] = "";
    size_t length = preamble[MAGIC_BYTES] | (size_t)preamble[MAGIC_BYTES + 1] << 8;
    if (length >= sizeof header || !fread(header, length, 1, file))
        return "is damaged: its header cannot be read";
    const char *order = value_of(header, "fortran_order");
    *values = (array){.type = parse_type(value_of(header, "descr")),
                      .by_columns = starts_with(order, "True")};
    if (!values->type)
        return "does not hold little-endian numbers of a type that PyTorch has";
    if (!values->by_columns && !starts_with(order, "False"))
        return "is damaged: its order is not given";
    return parse_shape(value_of(header, "shape"), values) ? NULL
                                                          : "is damaged: its shape is not valid";
}

array npy_read(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        err(EXIT_FAILURE, "cannot open %s", path);
    array values;
    const char *problem = npy_read_header(file, &values);
    if (problem)
        errx(EXIT_FAILURE, "%s %s", path, problem);

    array_allocate(&values);
    size_t bytes = array_bytes(&values);
    if (fread(values.data, 1, bytes, file) != bytes || fgetc(file) != EOF)
        errx(EXIT_FAILURE, "%s is damaged: its data is not the %zu bytes of its shape", path,
             bytes);
    fclose(file);
    return values;
}

void npy_write(const char *path, const array *values) {
    char header[MAX_HEADER_BYTES];
    int length =
        sprintf(header, "{'descr': '<%c%d', 'fortran_order': %s, 'shape': (", values->type->kind,
                values->type->bytes, values->by_columns ? "True" : "False");
    for (int64_t i = 0; i < values->rank; i++)
        length += sprintf(header + length, "%" PRId64 ", ", values->sizes[i]);
    length += sprintf(header + length, ")}");
    int padded =
        ((int)PREAMBLE_BYTES + length) / ALIGNMENT * ALIGNMENT + ALIGNMENT - (int)PREAMBLE_BYTES;

    FILE *file = fopen(path, "wb");
    if (!file)
        err(EXIT_FAILURE, "cannot write %s", path);
    fwrite(MAGIC, MAGIC_BYTES, 1, file);
    fprintf(file, "%c%c%-*s\n", padded & 0xff, padded >> 8, padded - 1, header);
    fwrite(values->data, 1, array_bytes(values), file);
    if (ferror(file) || fclose(file))
        err(EXIT_FAILURE, "cannot write %s", path);
}
