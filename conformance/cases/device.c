/* Finding and describing a device. */
#define TOPIC "device"
#include "conformance/topics.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static void is_found_by_name_and_index(anys_device *device) {
    anys_backend *backend = anys_device_backend(device);
    char name[64];
    snprintf(name, sizeof name, "%s:%u", anys_backend_name(backend), anys_device_index(device));
    EXPECT_TEXT(anys_device_name(device), name);

    anys_device *by_index, *by_name, *in_capitals;
    EXPECT_OK(anys_backend_device(backend, anys_device_index(device), &by_index));
    EXPECT_OK(anys_device_get(name, &by_name));
    for (char *letter = name; *letter; letter++)
        *letter = (char)toupper(*letter);
    EXPECT_OK(anys_device_get(name, &in_capitals));
    EXPECT(by_index == device && by_name == device && in_capitals == device);
}

static void is_described(anys_device *device) {
    anys_device_properties properties;
    memset(&properties, 0xff, sizeof properties);
    properties.size = sizeof properties;
    EXPECT_OK(anys_device_describe(device, &properties));
    EXPECT_EQUAL(properties.size, sizeof properties);
    EXPECT(memchr(properties.model, 0, sizeof properties.model));
    EXPECT(memchr(properties.architecture, 0, sizeof properties.architecture));
    EXPECT(memchr(properties.pci_address, 0, sizeof properties.pci_address));
    for (uint64_t bit = 1; bit; bit <<= 1)
        EXPECT(!(properties.capabilities & bit) || anys_capability_name(bit));
}

static void description_fits_an_older_struct(anys_device *device) {
    anys_device_properties older = {offsetof(anys_device_properties, capabilities),
                                    .capabilities = UINT64_MAX};
    EXPECT_OK(anys_device_describe(device, &older));
    EXPECT_EQUAL(older.size, offsetof(anys_device_properties, capabilities));
    EXPECT(older.capabilities == UINT64_MAX);
}

static void name_without_index_is_the_current_one(anys_device *device) {
    anys_device *found;
    EXPECT_OK(anys_device_make_current(device));
    EXPECT_OK(anys_device_get(anys_backend_name(anys_device_backend(device)), &found));
    EXPECT(found == device);
}

static void synchronize_device(void *device) {
    EXPECT_OK(anys_device_synchronize(device));
}

static void synchronize_covers_released_streams(anys_device *device) {
    anys_stream *stream = new_stream(device);
    gate *closed = close_gate(stream);
    const witness *seen = queue_witness(stream, ANYS_OK);
    release_now(stream);
    expect_blocked_until_open(closed, synchronize_device, device);
    EXPECT_EQUAL(seen->runs, 1);
}

static void synchronize_covers_the_default_stream(anys_device *device) {
    expect_blocked_until_open(close_gate(current_stream(device)), synchronize_device, device);
}

static void capabilities_match_the_calls(anys_device *device) {
    anys_event *timed = NULL;
    anys_status status = anys_event_create(device, ANYS_EVENT_TIMING, &timed);
    anys_event_release(timed);
    EXPECT_STATUS(status, has_capability(device, ANYS_CAPABILITY_TIMING) ? ANYS_OK
                                                                         : ANYS_ERROR_UNSUPPORTED);
    void *native;
    anys_event *event;
    anys_stream *stream;
    anys_module *module;
    if (!has_capability(device, ANYS_CAPABILITY_NATIVE_EVENTS)) {
        EXPECT_ERROR(anys_event_export(new_event(device, 0), &native), ANYS_ERROR_UNSUPPORTED,
                     "native_events");
        EXPECT_ERROR(anys_event_import(device, &native, 0, &event), ANYS_ERROR_UNSUPPORTED,
                     "native_events");
    }
    if (!has_capability(device, ANYS_CAPABILITY_FOREIGN_STREAMS))
        EXPECT_ERROR(anys_stream_wrap(device, &native, &stream), ANYS_ERROR_UNSUPPORTED,
                     "foreign_streams");
    if (!has_capability(device, ANYS_CAPABILITY_KERNELS))
        EXPECT_ERROR(anys_module_load(device, "?", 1, &module), ANYS_ERROR_UNSUPPORTED, "kernels");
    if (!has_capability(device, ANYS_CAPABILITY_REGISTRATION))
        EXPECT_ERROR(anys_memory_register(device, &native, 1), ANYS_ERROR_UNSUPPORTED,
                     "registration");
}

const conformance_case device_cases[] = {
    {CASE(is_found_by_name_and_index)},          {CASE(is_described)},
    {CASE(description_fits_an_older_struct)},    {CASE(name_without_index_is_the_current_one)},
    {CASE(synchronize_covers_released_streams)}, {CASE(synchronize_covers_the_default_stream)},
    {CASE(capabilities_match_the_calls)},        {0},
};
