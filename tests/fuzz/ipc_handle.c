/* The handle of an event of this process, with bits flipped. It opens as that event or not at all.
 * The first byte is the handle's length, and the second says whether to mend its checksum. */
#include "tests/fuzz/fuzz.h"

#include <anystream/anystream.h>

#include <unistd.h>

typedef struct handle {
    char magic[8];
    uint32_t version, checksum;
    uint8_t nonce[16];
    int32_t process, descriptor;
    uint8_t unused[24];
} handle;

static anys_device *cpu;
static handle genuine;

/* Its record has failed, which tells it from any other. */
static anys_status fail(anys_status status, void *unused) {
    return ANYS_ERROR_USER;
}

static void share_an_event(void) {
    static anys_stream *stream;
    static anys_event *event;
    anys_device_get("cpu", &cpu);
    anys_stream_create(cpu, NULL, &stream);
    anys_event_create(cpu, ANYS_EVENT_INTERPROCESS, &event);
    anys_stream_call(stream, fail, NULL);
    anys_event_record(event, stream);
    anys_event_synchronize(event);
    anys_event_ipc_handle(event, &genuine);
    assert(genuine.process == getpid());
}

static uint32_t checksum_of(handle summed) {
    summed.checksum = 0;
    uint32_t sum = 2166136261U;
    for (size_t i = 0; i < sizeof summed; i++)
        sum = (sum ^ ((const uint8_t *)&summed)[i]) * 16777619U;
    return sum;
}

static bool should_open(handle given, size_t length) {
    return length == sizeof given && memcmp(given.magic, genuine.magic, sizeof given.magic) == 0 &&
           given.version <= genuine.version && given.checksum == checksum_of(given) &&
           memcmp(given.nonce, genuine.nonce, sizeof given.nonce) == 0 &&
           given.descriptor == genuine.descriptor;
}

void fuzz(const uint8_t *data, size_t bytes) {
    if (!cpu)
        share_an_event();
    if (bytes < 2)
        return;
    handle changed = genuine;
    for (size_t i = 2; i < bytes && i - 2 < sizeof changed; i++)
        ((uint8_t *)&changed)[i - 2] ^= data[i];
    /* The library must never be sent to look into another process. */
    changed.process = genuine.process;
    if (data[1] % 2)
        changed.checksum = checksum_of(changed);

    size_t length = data[0];
    void *given = calloc(1, length + !length);
    memcpy(given, &changed, length < sizeof changed ? length : sizeof changed);
    anys_event *opened = NULL;
    anys_status status = anys_event_ipc_open(cpu, given, length, 0, &opened);
    if (should_open(changed, length))
        assert(status == ANYS_OK && anys_event_query(opened) == ANYS_ERROR_USER);
    else
        assert(!opened && (status == ANYS_ERROR_INVALID_ARGUMENT ||
                           status == ANYS_ERROR_UNSUPPORTED || status == ANYS_ERROR_NOT_FOUND));
    anys_event_release(opened);
    free(given);
}
