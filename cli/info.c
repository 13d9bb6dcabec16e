/* anystream info: each backend with its devices, or why it has none. Makes no context. */
#include "info.h"

#include "command.h"
#include "json.h"

#include <anystream/device.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* People look for these, so they are listed even when their plugin is not installed. */
static const struct well_known_plugin {
    const char *name, *needs;
} well_known_plugins[] = {
    {"cuda", "cuda.h of CUDA 12 or later, from the CUDA toolkit"},
    {"hip", "hip/hip_runtime_api.h, from ROCm or libamdhip64-dev"},
    {"ze", "level_zero/ze_api.h, from oneAPI or libze-dev"},
    {NULL},
};

typedef struct backend_report {
    const char *name;
    anys_backend *backend; /* NULL if its plugin is missing */
    const char *needs;     /* to build a missing plugin */
    anys_status status;    /* if negative, last_cause() is the reason */
    uint32_t device_count;
} backend_report;

typedef struct device_report {
    const char *name;
    anys_device_properties properties;
    char uuid[37];                /* "" if unknown */
    const char *capabilities[65]; /* ends with NULL */
} device_report;

static bool is_installed(const char *name) {
    anys_backend *backend;
    for (uint32_t i = 0; i < anys_backend_count(); i++)
        if (anys_backend_at(i, &backend) == ANYS_OK && !strcmp(anys_backend_name(backend), name))
            return true;
    return false;
}

static void visit_backends(void (*visit)(const backend_report *report, void *user), void *user) {
    for (uint32_t i = 0; i < anys_backend_count(); i++) {
        backend_report report = {0};
        anys_backend_at(i, &report.backend);
        report.name = anys_backend_name(report.backend);
        report.status = anys_backend_device_count(report.backend, &report.device_count);
        visit(&report, user);
    }
    for (const struct well_known_plugin *plugin = well_known_plugins; plugin->name; plugin++) {
        anys_device *device;
        backend_report report = {.name = plugin->name, .needs = plugin->needs};
        report.status = is_installed(report.name) ? ANYS_OK : anys_device_get(report.name, &device);
        if (report.status < 0)
            visit(&report, user);
    }
}

static void format_uuid(char *text, const uint8_t uuid[16]) {
    static const uint8_t unknown[16];
    if (memcmp(uuid, unknown, sizeof unknown) == 0)
        return;
    for (size_t i = 0; i < sizeof unknown; i++)
        text += sprintf(text, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", uuid[i]);
}

/* A device that its backend has counted is already described, so neither call can fail. */
static device_report describe(anys_backend *backend, uint32_t index) {
    device_report report = {.properties.size = sizeof report.properties};
    anys_device *device = NULL;
    anys_backend_device(backend, index, &device);
    anys_device_describe(device, &report.properties);
    report.name = anys_device_name(device);
    format_uuid(report.uuid, report.properties.uuid);
    const char **next = report.capabilities;
    for (uint64_t bit = 1; bit; bit <<= 1)
        if ((report.properties.capabilities & bit) && anys_capability_name(bit))
            *next++ = anys_capability_name(bit);
    return report;
}

/* The text leaves out what is unknown. */

static void print_text(int indent, const char *label, const char *text) {
    if (text && *text)
        printf("%*s%-*s%s\n", indent, "", 19 - indent, label, text);
}

static void print_count(const char *label, uint32_t count) {
    if (count)
        printf("    %-15s%" PRIu32 "\n", label, count);
}

static void print_bytes(const char *label, uint64_t bytes) {
    bool large = bytes >> 30;
    if (bytes)
        printf("    %-15s%.1f %s\n", label, (double)bytes / (large ? 1 << 30 : 1 << 20),
               large ? "GiB" : "MiB");
}

static void print_device(const device_report *device) {
    const anys_device_properties *properties = &device->properties;
    printf("  %-16s %s\n", device->name, properties->model);
    print_text(4, "architecture", properties->architecture);
    print_text(4, "PCI address", properties->pci_address);
    print_text(4, "UUID", device->uuid);
    print_bytes("memory", properties->memory_bytes);
    print_bytes("cache", properties->cache_bytes);
    print_count("compute units", properties->compute_units);
    print_count("block threads", properties->max_block_threads);
    printf("    %-15s%s", "capabilities", device->capabilities[0] ? "" : "none");
    for (size_t i = 0; device->capabilities[i]; i++)
        printf("%s%s", i ? ", " : "", device->capabilities[i]);
    putchar('\n');
}

static void print_backend_heading(const char *name, const anys_backend *backend) {
    const char *plugin = anys_backend_plugin(backend);
    printf("\n%s%s\n", name, plugin && !*plugin ? " (built in)" : "");
    print_text(2, "plugin", plugin);
    print_text(2, "driver", anys_backend_driver(backend));
}

void print_device_info(anys_device *device) {
    anys_backend *backend = anys_device_backend(device);
    device_report report = describe(backend, anys_device_index(device));
    print_backend_heading(anys_backend_name(backend), backend);
    print_device(&report);
}

static void print_backend(const backend_report *report, void *user) {
    print_backend_heading(report->name, report->backend);
    if (report->status < 0)
        print_text(2, "no devices", last_cause());
    if (report->needs)
        printf("  %-17sbuild anystream again with %s\n", "to get it", report->needs);
    for (uint32_t i = 0; i < report->device_count; i++) {
        device_report device = describe(report->backend, i);
        print_device(&device);
    }
}

static void print_info(void) {
    anys_device *device;
    printf("anystream %s\n", anys_version());
    if (anys_device_get(NULL, &device) == ANYS_OK)
        printf("default device: %s\n", anys_device_name(device));
    else
        printf("no default device: %s\n", last_cause());
    visit_backends(print_backend, NULL);
}

/* The JSON always has every key, with null for what is unknown. */

static void write_text(json_writer *json, const char *key, const char *text) {
    json_string(json, key, text && *text ? text : NULL);
}

static void write_count(json_writer *json, const char *key, uint64_t count) {
    if (count)
        json_unsigned(json, key, count);
    else
        json_null(json, key);
}

static void write_error(json_writer *json, const char *key, anys_status status) {
    if (status >= 0) {
        json_null(json, key);
        return;
    }
    json_begin_object(json, key);
    json_string(json, "status", anys_status_name(status));
    json_string(json, "reason", last_cause());
    json_end_object(json);
}

static void write_device(json_writer *json, const device_report *device) {
    const anys_device_properties *properties = &device->properties;
    json_begin_object(json, NULL);
    write_text(json, "name", device->name);
    write_text(json, "model", properties->model);
    write_text(json, "architecture", properties->architecture);
    write_text(json, "pci_address", properties->pci_address);
    write_text(json, "uuid", device->uuid);
    write_count(json, "memory_bytes", properties->memory_bytes);
    write_count(json, "cache_bytes", properties->cache_bytes);
    write_count(json, "compute_units", properties->compute_units);
    write_count(json, "max_block_threads", properties->max_block_threads);
    json_begin_array(json, "capabilities");
    for (const char *const *name = device->capabilities; *name; name++)
        json_string(json, NULL, *name);
    json_end_array(json);
    json_end_object(json);
}

static void write_backend(const backend_report *report, void *json) {
    json_begin_object(json, NULL);
    write_text(json, "name", report->name);
    write_text(json, "plugin", anys_backend_plugin(report->backend));
    write_text(json, "driver", anys_backend_driver(report->backend));
    write_text(json, "build_needs", report->needs);
    write_error(json, "error", report->status);
    json_begin_array(json, "devices");
    for (uint32_t i = 0; i < report->device_count; i++) {
        device_report device = describe(report->backend, i);
        write_device(json, &device);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_info(void) {
    json_writer json = {0};
    anys_device *device = NULL;
    json_begin_object(&json, NULL);
    json_string(&json, "version", anys_version());
    anys_status status = anys_device_get(NULL, &device);
    json_string(&json, "default_device", anys_device_name(device));
    write_error(&json, "default_device_error", status);
    json_begin_array(&json, "backends");
    visit_backends(write_backend, &json);
    json_end_array(&json);
    json_end_object(&json);
}

static int run_info(char **arguments) {
    bool as_json = false;
    for (; *arguments; arguments++) {
        if (strcmp(*arguments, "--json") != 0)
            return usage_error(&info_command, "info does not take \"%s\"", *arguments);
        as_json = true;
    }
    if (as_json)
        write_info();
    else
        print_info();
    return EXIT_SUCCESS;
}

const command info_command = {
    .name = "info",
    .synopsis = "[--json]",
    .summary = "List each backend with its devices, or why it has none",
    .options = "  --json  Print one JSON object, with null for what is unknown\n",
    .run = run_info,
};
