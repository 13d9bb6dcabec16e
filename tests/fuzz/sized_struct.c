/* A caller's struct of any size is read and written within that size. The first two bytes are it.
 */
#include "tests/fuzz/fuzz.h"

#include <anystream/anystream.h>

#define MOST_BYTES 4096

static void check_reading(anys_device *cpu, uint8_t *theirs, size_t size, bool plausible) {
    if (plausible && size > offsetof(anys_stream_options, label))
        ((anys_stream_options *)theirs)->label = "given";
    anys_status expected = plausible ? ANYS_OK : ANYS_ERROR_INVALID_ARGUMENT;
    for (size_t i = sizeof(anys_stream_options); plausible && i < size; i++)
        expected = theirs[i] ? ANYS_ERROR_UNSUPPORTED : expected;

    anys_stream *stream = NULL;
    anys_status status = anys_stream_create(cpu, (anys_stream_options *)theirs, &stream);
    assert(status == expected);
    assert(!stream || strcmp(anys_stream_label(stream), size > sizeof size ? "given" : "") == 0);
    anys_stream_release(stream);
}

static void check_writing(anys_device *cpu, uint8_t *theirs, size_t size, bool plausible) {
    static union {
        anys_device_properties known;
        uint8_t bytes[MOST_BYTES];
    } expected = {{sizeof expected.known}};
    anys_device_describe(cpu, &expected.known);
    anys_status status = anys_device_describe(cpu, (anys_device_properties *)theirs);
    assert(status == (plausible ? ANYS_OK : ANYS_ERROR_INVALID_ARGUMENT));
    assert(*(size_t *)theirs == size);
    assert(!plausible ||
           memcmp(theirs + sizeof size, expected.bytes + sizeof size, size - sizeof size) == 0);
}

void fuzz(const uint8_t *data, size_t bytes) {
    if (bytes < 2)
        return;
    size_t size = data[0] | (size_t)data[1] << 8;
    bool plausible = size && size <= MOST_BYTES && size % sizeof size == 0;
    size_t room = plausible ? size : sizeof size;
    uint8_t *theirs = calloc(1, room);
    memcpy(theirs, data, bytes < room ? bytes : room);
    *(size_t *)theirs = size;

    anys_device *cpu;
    anys_device_get("cpu", &cpu);
    check_reading(cpu, theirs, size, plausible);
    check_writing(cpu, theirs, size, plausible);
    free(theirs);
}
