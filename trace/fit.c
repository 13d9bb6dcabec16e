#include "trace/fit.h"

#include "support/clock.h"

#include <stdbool.h>

#define SLACK_NS 2000
#define WIDEST_NS 40000
/* Long enough that a microsecond's error is a part in a million of drift. */
#define BASELINE_NS ((int64_t)ANYS_SECOND)

static const anys_anchor *anchor_at(const anys_fit *fit, uint64_t index) {
    return &fit->anchors[index % ANYS_FIT_ANCHORS];
}

static double drift_between(const anys_anchor *a, const anys_anchor *b) {
    return (double)(b->host_ns - a->host_ns) / (double)(b->device_ns - a->device_ns) - 1;
}

static int64_t project(const anys_anchor *from, double drift, int64_t device_ns) {
    int64_t passed = device_ns - from->device_ns;
    return from->host_ns + passed + (int64_t)((double)passed * drift);
}

int64_t anys_fit_host_time(const anys_fit *fit, int64_t device_ns) {
    uint64_t oldest = fit->count > ANYS_FIT_ANCHORS ? fit->count - ANYS_FIT_ANCHORS : 0;
    uint64_t index = fit->count - 1;
    while (index > oldest && anchor_at(fit, index)->device_ns > device_ns)
        index--;
    const anys_anchor *from = anchor_at(fit, index);
    bool enclosed = index + 1 < fit->count && from->device_ns <= device_ns;
    return project(from, enclosed ? drift_between(from, anchor_at(fit, index + 1)) : fit->drift,
                   device_ns);
}

/* A narrow sighting is believed. A wide one, whose thread or stream was held up, only bounds what
 * the earlier ones predict. */
void anys_fit_add(anys_fit *fit, int64_t device_ns, int64_t earliest_ns, int64_t latest_ns) {
    int64_t width = latest_ns - earliest_ns;
    /* It creeps up, so that a machine that has become slower is believed again. */
    int64_t usual = fit->count ? fit->usual_width_ns + fit->usual_width_ns / 64 + 1 : WIDEST_NS;
    usual = usual < WIDEST_NS ? usual : WIDEST_NS;
    fit->usual_width_ns = width < usual ? width : usual;

    anys_anchor anchor = {device_ns, earliest_ns + width / 2};
    if (width > usual + SLACK_NS) {
        /* With nothing to go by, it is far likelier that the device was prompt and we were not. */
        int64_t predicted = fit->count ? anys_fit_host_time(fit, device_ns) : earliest_ns;
        anchor.host_ns = predicted < earliest_ns ? earliest_ns
                         : predicted > latest_ns ? latest_ns
                                                 : predicted;
    } else if (!fit->baseline.host_ns) {
        fit->baseline = anchor;
    } else if (device_ns - fit->baseline.device_ns >= BASELINE_NS) {
        fit->drift = drift_between(&fit->baseline, &anchor);
        fit->baseline = anchor;
    }
    fit->anchors[fit->count++ % ANYS_FIT_ANCHORS] = anchor;
}
