/* Finding a device: by index, by name, or the default one. */
#include "core/device.h"
#include "core/plugin.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

/* To its user, a backend whose vendor library is too old has no device. */
static anys_status open_named(anys_backend *backend) {
    anys_status status = anys_backend_open(backend);
    return status == ANYS_ERROR_UNSUPPORTED ? ANYS_ERROR_NO_DEVICE : status;
}

static anys_status device_count(anys_backend *backend, uint32_t *count) {
    ANYS_REQUIRE(backend);
    ANYS_REQUIRE(count);
    ANYS_TRY(open_named(backend));
    *count = backend->driver.device_count;
    return ANYS_OK;
}

anys_status anys_backend_device_count(anys_backend *backend, uint32_t *count) {
    return ANYS_REPORT(NULL, device_count(backend, count));
}

static anys_status device_at(anys_backend *backend, uint32_t index, anys_device **device) {
    ANYS_REQUIRE(device);
    uint32_t count;
    ANYS_TRY(device_count(backend, &count));
    if (index >= count)
        return ANYS_FAIL(ANYS_ERROR_NO_DEVICE, "the device %s:%u is missing: the last one is %s:%u",
                         backend->name, index, backend->name, count - 1);
    *device = &backend->devices[index];
    return ANYS_OK;
}

anys_status anys_backend_device(anys_backend *backend, uint32_t index, anys_device **device) {
    return ANYS_REPORT(NULL, device_at(backend, index, device));
}

static anys_status current_device(anys_backend *backend, anys_device **device) {
    ANYS_TRY(open_named(backend));
    uint32_t index = anys_thread_self()->current_device[backend->index];
    if (backend->vtable.device_current) {
        ANYS_TRY(anys_backend_admit(backend));
        ANYS_TRY(backend->vtable.device_current(&index));
    }
    return device_at(backend, index, device);
}

typedef struct device_name {
    char backend[ANYS_NAME_BYTES];
    bool indexed;
    uint32_t index;
} device_name;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* By hand, because <ctype.h> follows the locale: a Turkish one does not lower "HIP" to "hip". */
static bool parse_name(const char *text, device_name *name) {
    *name = (device_name){0};
    text += strspn(text, BLANKS);
    for (size_t length = 0; length < sizeof name->backend - 1; length++, text++) {
        char c = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
        if (!(c >= 'a' && c <= 'z') && !(length && (is_digit(c) || c == '_')))
            break;
        name->backend[length] = c;
    }
    text += strspn(text, BLANKS);
    if (*text == ':') {
        text += 1 + strspn(text + 1, BLANKS);
        if (!is_digit(*text))
            return false;
        name->indexed = true;
        for (; is_digit(*text); text++)
            name->index = (uint32_t)anys_min(name->index * UINT64_C(10) + (uint64_t)(*text - '0'),
                                             UINT32_MAX);
    }
    return name->backend[0] && !text[strspn(text, BLANKS)];
}

static anys_status find_backend(const char *name, anys_backend **found) {
    uint32_t count;
    anys_backend *backends;
    ANYS_TRY(anys_backends(&backends, &count));
    for (*found = backends; *found < backends + count; ++*found) {
        const char *alias = (*found)->vtable.alias;
        if (strcmp(name, (*found)->name) == 0 || (alias && strcmp(name, alias) == 0))
            return ANYS_OK;
    }
    anys_plugin_note_missing(name);
    if (count == ANYS_MAX_BACKENDS)
        anys_note_cause("%s, within the limit of %d backends", anys_cause(), ANYS_MAX_BACKENDS);
    for (uint32_t i = 0; i < count; i++)
        anys_note_cause("%s%s%s", anys_cause(), i ? ", " : "; the backends here are ",
                        backends[i].name);
    return ANYS_ERROR_NO_DEVICE;
}

static anys_status named_device(const char *text, anys_device **device) {
    device_name name;
    if (!parse_name(text, &name))
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT,
                         "\"%.64s\" is no device name; write BACKEND or BACKEND:N, like \"cpu:0\"",
                         text);
    anys_backend *backend;
    ANYS_TRY(find_backend(name.backend, &backend));
    return name.indexed ? device_at(backend, name.index, device) : current_device(backend, device);
}

static anys_status default_device(anys_device **device) {
    const char *chosen = getenv("ANYS_DEVICE");
    if (chosen && chosen[strspn(chosen, BLANKS)]) {
        anys_status status = named_device(chosen, device);
        return status < 0 ? ANYS_FAIL(status, "ANYS_DEVICE=%.64s: %s", chosen, anys_cause())
                          : status;
    }
    uint32_t count;
    anys_backend *backends, *broken = NULL;
    ANYS_TRY(anys_backends(&backends, &count));
    for (anys_backend *backend = backends; backend < backends + count; backend++) {
        if (!anys_backend_has(backend, ANYS_BACKEND_GPU))
            continue;
        anys_status status = anys_backend_open(backend);
        if (status == ANYS_OK)
            return current_device(backend, device);
        if (status == ANYS_ERROR_OUT_OF_MEMORY)
            return status;
        if (status != ANYS_ERROR_NO_DEVICE && !broken)
            broken = backend;
    }
    if (!broken)
        return named_device("cpu", device);
    anys_status status = open_named(broken);
    return ANYS_FAIL(status, "%s; set ANYS_DEVICE=cpu to go on without it", anys_cause());
}

static anys_status get(const char *name, anys_device **device) {
    ANYS_REQUIRE(device);
    return name ? named_device(name, device) : default_device(device);
}

anys_status anys_device_get(const char *name, anys_device **device) {
    return ANYS_REPORT(NULL, get(name, device));
}
