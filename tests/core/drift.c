/* A whole trace of a device whose clock drifts, and whose elapsed times are floats like CUDA's. The
 * host's clock is simulated, so a day passes in a moment. */
#include "support/clock.h"

#include <anystream/anystream.h>

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define SPAN_NS 5000
/* One every ten seconds for an hour, and then one an hour. */
#define SPANS (360 + 24)

static _Atomic uint64_t simulated_ns = 1000 * ANYS_SECOND;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
int clock_gettime(clockid_t clock, struct timespec *now) {
    *now = anys_timespec(simulated_ns);
    return 0;
}

static void must(anys_status status) {
    if (status < 0) {
        fprintf(stderr, "%s\n", anys_last_error());
        exit(EXIT_FAILURE);
    }
}

static double next_time_ns(FILE *trace) {
    for (char line[512]; fgets(line, sizeof line, trace);)
        if (!strstr(line, "\"ph\":\"M\""))
            return 1000 * strtod(strstr(line, "\"ts\":") + strlen("\"ts\":"), NULL);
    return 0;
}

int main(void) {
    static uint64_t began_ns[SPANS];
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", memfd_create("trace", 0));
    anys_device *device;
    anys_stream *stream;
    must(anys_device_get("drifting", &device));
    must(anys_stream_create(device, NULL, &stream));
    must(anys_trace_start(path));
    for (int i = 0; i < SPANS; i++) {
        simulated_ns += (i < 360 ? 10 : 3600) * ANYS_SECOND;
        began_ns[i] = simulated_ns;
        must(anys_stream_range_begin(stream, "span"));
        simulated_ns += SPAN_NS;
        must(anys_stream_range_end(stream));
        simulated_ns += 10 * ANYS_MILLISECOND;
        must(anys_trace_flush());
    }
    must(anys_trace_stop());
    anys_stream_release(stream);

    FILE *trace = fopen(path, "re");
    double worst_start = 0, worst_length = 0;
    for (int i = 0; i < SPANS; i++) {
        double begin = next_time_ns(trace), end = next_time_ns(trace);
        worst_start = fmax(worst_start, fabs(begin - (double)began_ns[i]));
        worst_length = fmax(worst_length, fabs(end - begin - SPAN_NS));
    }
    (void)fclose(trace);
    printf("at worst, a start is %.0f ns off and a length %.0f ns\n", worst_start, worst_length);
    return worst_start < 5000 && worst_length < 50 ? EXIT_SUCCESS : EXIT_FAILURE;
}
