/* From a device's clock to the host's, by moments that were seen on both. */
#ifndef ANYS_TRACE_FIT_H
#define ANYS_TRACE_FIT_H

#include <stdint.h>

#define ANYS_FIT_ANCHORS 256

typedef struct anys_anchor {
    int64_t device_ns, host_ns;
} anys_anchor;

/* Zero is one with no anchors. */
typedef struct anys_fit {
    anys_anchor anchors[ANYS_FIT_ANCHORS]; /* a ring of the latest */
    uint64_t count;
    int64_t usual_width_ns; /* of a sighting that nothing delayed */
    anys_anchor baseline;   /* where the next measurement of the drift begins */
    double drift;           /* what the host's clock gains on the device's, as a share */
} anys_fit;

/* The device's clock read `device_ns`, later than any before, at some host time in between. */
void anys_fit_add(anys_fit *fit, int64_t device_ns, int64_t earliest_ns, int64_t latest_ns);

/* Needs an anchor. */
int64_t anys_fit_host_time(const anys_fit *fit, int64_t device_ns);

#endif
