#include "report.h"

#include "cli/duration.h"
#include "cli/json.h"
#include "support/macros.h"

#include <stdio.h>
#include <unistd.h>

#define BINS 8
#define BAR_WIDTH 40

static void print_heading(const workload *load, anys_device *device) {
    static const char *const routes[] = {[COPY_DEVICE] = "within",
                                         [COPY_UPLOAD] = "from pinned memory to",
                                         [COPY_DOWNLOAD] = "to pinned memory from"};
    const uint32_t *grid = load->launch.grid, *block = load->launch.block;
    if (load->kind == WORKLOAD_KERNEL)
        printf("kernel %s, grid %ux%ux%u, block %ux%ux%u, on", load->kernel_name, grid[0], grid[1],
               grid[2], block[0], block[1], block[2]);
    else
        printf("%s of %zu byte%s %s", workload_names[load->kind], load->bytes,
               load->bytes == 1 ? "" : "s",
               load->kind == WORKLOAD_COPY ? routes[load->direction] : "on");
    anys_device_properties properties = {sizeof properties};
    anys_device_describe(device, &properties);
    printf(" %s (%s)\n", anys_device_name(device), properties.model);
}

static void print_method(const anys_measurement *result) {
    static const char *const meanings[] = {
        [ANYS_METHOD_CALIBRATED] = "queued behind a hold, less the events' own cost",
        [ANYS_METHOD_HELD] = "queued behind a hold, so launch latency is left out",
        [ANYS_METHOD_EVENTS] = "two plain events, as the device has no holds",
        [ANYS_METHOD_FALLBACK] = "two plain events, as the work blocked behind a hold"};
    printf("  method    %s: %s\n", anys_method_name(result->method), meanings[result->method]);
    if (result->method == ANYS_METHOD_CALIBRATED)
        printf("  accuracy  claimed for this method: a measured %s is subtracted\n",
               duration(result->offset_us).text);
    else
        printf(
            "  accuracy  not claimed, as only the calibrated method subtracts the events' cost\n");
}

static void print_stop(const anys_measure_options *options, const anys_measurement *result) {
    double percent = 100 * options->precision;
    printf("  stopped   ");
    if (result->stop == ANYS_STOP_PRECISION)
        printf("the median is known to the %g%% asked for\n", percent);
    else if (result->stop == ANYS_STOP_RESOLUTION)
        printf("the median is known to a clock tick, %s, which is coarser than %g%%\n",
               duration(result->tick_us).text, percent);
    else if (result->stop == ANYS_STOP_SPLIT)
        printf("the median lies in a gap between two groups of samples\n");
    else
        printf("%s before the median was known to %g%%\n",
               result->stop == ANYS_STOP_BUDGET ? "the time budget ran out"
                                                : "the limit of samples came",
               percent);
}

static void print_drift(double drift) {
    if (drift > 0)
        printf("  drift     later samples are %.1f%% slower, as when a device throttles\n",
               100 * drift);
    else if (drift < 0)
        printf("  drift     later samples are %.1f%% faster, as when a device wakes up\n",
               -100 * drift);
    else
        printf("  drift     none seen\n");
}

/* The slowest twentieth has the last row, so that outliers do not squeeze the rest into one. */
static void print_histogram(const anys_measurement *result) {
    double top = anys_measurement_quantile(result, 0.95), step = (top - result->min_us) / BINS;
    if (step <= 0)
        return;
    uint32_t counts[BINS + 1] = {0}, most = 1;
    for (uint32_t i = 0; i < result->sample_count; i++) {
        double sample = result->samples_us[i];
        size_t bin = sample >= top ? BINS : (size_t)((sample - result->min_us) / step);
        if (++counts[bin] > most)
            most = counts[bin];
    }
    putchar('\n');
    for (int bin = 0; bin <= BINS; bin++) {
        printf("  %9s%c |", duration(result->min_us + bin * step).text, bin == BINS ? '+' : ' ');
        for (uint32_t drawn = 0; drawn * most < counts[bin] * BAR_WIDTH; drawn++)
            putchar('#');
        printf(counts[bin] ? " %u\n" : "\n", counts[bin]);
    }
}

void print_timing(const workload *load, anys_device *device, const anys_measure_options *options,
                  const anys_measurement *result) {
    print_heading(load, device);
    printf("  median    %s (%.0f%% interval: %s to %s)\n", duration(result->median_us).text,
           100 * result->confidence, duration(result->median_low_us).text,
           duration(result->median_high_us).text);
    if (result->gigabytes_per_second > 0)
        printf("  rate      %.4g GB/s\n", result->gigabytes_per_second);
    printf("  samples   %u: min %s, mean %s, max %s\n", result->sample_count,
           duration(result->min_us).text, duration(result->mean_us).text,
           duration(result->max_us).text);
    printf("  host      %s to queue it\n", duration(result->host_us).text);
    print_method(result);
    printf("  cache     %s\n", result->cold_cache ? "cold: overwritten before each sample"
                                                  : "warm: as the sample before left it");
    print_stop(options, result);
    print_drift(result->drift);
    if (isatty(STDOUT_FILENO))
        print_histogram(result);
}

static void write_shape(json_writer *json, const char *key, const uint32_t shape[3]) {
    json_begin_array(json, key);
    for (int axis = 0; axis < 3; axis++)
        json_unsigned(json, NULL, shape[axis]);
    json_end_array(json);
}

static void write_workload(json_writer *json, const workload *load) {
    json_string(json, "work", workload_names[load->kind]);
    json_string(json, "direction",
                load->kind == WORKLOAD_COPY ? direction_names[load->direction] : NULL);
    if (load->kind != WORKLOAD_KERNEL) {
        json_unsigned(json, "bytes", load->bytes);
        json_null(json, "kernel");
        return;
    }
    json_null(json, "bytes");
    json_begin_object(json, "kernel");
    json_string(json, "file", load->file);
    json_string(json, "name", load->kernel_name);
    write_shape(json, "grid", load->launch.grid);
    write_shape(json, "block", load->launch.block);
    json_unsigned(json, "shared_bytes", load->launch.shared_bytes);
    json_end_object(json);
}

void write_timing(const workload *load, anys_device *device, const anys_measurement *result) {
    const struct {
        const char *key;
        double value;
    } figures[] = {
        {"median_us", result->median_us},
        {"median_low_us", result->median_low_us},
        {"median_high_us", result->median_high_us},
        {"confidence", result->confidence},
        {"mean_us", result->mean_us},
        {"min_us", result->min_us},
        {"p05_us", anys_measurement_quantile(result, 0.05)},
        {"p95_us", anys_measurement_quantile(result, 0.95)},
        {"max_us", result->max_us},
        {"host_us", result->host_us},
        {"offset_us", result->offset_us},
        {"tick_us", result->tick_us},
        {"drift", result->drift},
    };
    json_writer json = {0};
    json_begin_object(&json, NULL);
    json_string(&json, "device", anys_device_name(device));
    write_workload(&json, load);
    json_unsigned(&json, "samples", result->sample_count);
    for (size_t i = 0; i < ANYS_COUNT(figures); i++)
        json_number(&json, figures[i].key, figures[i].value);
    if (result->gigabytes_per_second > 0)
        json_number(&json, "gigabytes_per_second", result->gigabytes_per_second);
    else
        json_null(&json, "gigabytes_per_second");
    json_string(&json, "method", anys_method_name(result->method));
    json_string(&json, "cache", result->cold_cache ? "cold" : "warm");
    json_string(&json, "stop", anys_stop_name(result->stop));
    json_end_object(&json);
}
