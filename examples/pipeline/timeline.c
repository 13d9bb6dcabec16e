#include "timeline.h"

#include <stdio.h>

#define COLUMNS 64

const char *const stage_names[STAGES] = {"upload", "compute", "download"};

double timeline_busy_ms(const timeline *times, int stage) {
    double sum = 0;
    for (int chunk = 0; chunk < CHUNKS; chunk++)
        sum += times->spans[stage][chunk].ended_ms - times->spans[stage][chunk].began_ms;
    return sum;
}

static double total_ms(const timeline *times) {
    return times->spans[DOWNLOAD][CHUNKS - 1].ended_ms;
}

/* The digit of the chunk that the stage is working on at that moment, else a dot. */
static char symbol_at(const timeline *times, int stage, double moment_ms) {
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        const span *work = &times->spans[stage][chunk];
        if (work->began_ms <= moment_ms && moment_ms < work->ended_ms)
            return "0123456789abcdef"[chunk % 16];
    }
    return '.';
}

static void draw(const char *title, const timeline *times, double column_ms) {
    printf("\n%s\n", title);
    for (int stage = 0; stage < STAGES; stage++) {
        printf("  %-10s", stage_names[stage]);
        for (int column = 0; (column + 0.5) * column_ms < total_ms(times); column++)
            putchar(symbol_at(times, stage, (column + 0.5) * column_ms));
        putchar('\n');
    }
}

void timeline_compare(const timeline *serial, const timeline *overlapped) {
    double serial_ms = total_ms(serial), overlapped_ms = total_ms(overlapped);
    printf("\n%-16s%10s%12s\n", "Event times, ms", "serial", "overlapped");
    for (int stage = 0; stage < STAGES; stage++)
        printf("  %-14s%10.3f%12.3f\n", stage_names[stage], timeline_busy_ms(serial, stage),
               timeline_busy_ms(overlapped, stage));
    printf("  %-14s%10.3f%12.3f   speed-up %.2fx\n", "start to end", serial_ms, overlapped_ms,
           serial_ms / overlapped_ms);

    double column_ms = (serial_ms > overlapped_ms ? serial_ms : overlapped_ms) / COLUMNS;
    draw("Serial, on one stream (each digit is a chunk)", serial, column_ms);
    draw("Overlapped, on three streams", overlapped, column_ms);
}
