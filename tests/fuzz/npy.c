/* The header of a .npy file. One that is accepted spells out what was read, and can be written. */
#include "tests/fuzz/fuzz.h"

#include "examples/aoti/npy.h"

#define MOST_WRITTEN_BYTES (1 << 16)

static void check_round_trip(array *values) {
    const char *path = as_file("", 0);
    array_allocate(values);
    memset(values->data, 0, array_bytes(values));
    npy_write(path, values);
    array again = npy_read(path);
    assert(again.type == values->type && again.by_columns == values->by_columns &&
           again.rank == values->rank &&
           memcmp(again.sizes, values->sizes, sizeof again.sizes) == 0);
    free(again.data);
    free(values->data);
}

void fuzz(const uint8_t *data, size_t bytes) {
    FILE *file = fopen(as_file(data, bytes), "rb");
    array values;
    bool refused = npy_read_header(file, &values);
    fclose(file);
    if (refused)
        return;
    const char *order = values.by_columns ? "True" : "False";
    assert(memmem(data, bytes, order, strlen(order)));
    assert(values.rank <= MAX_RANK && array_bytes(&values) <= INT64_MAX);
    if (array_bytes(&values) <= MOST_WRITTEN_BYTES)
        check_round_trip(&values);
}
