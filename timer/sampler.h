/* Taking one sample of some work. */
#ifndef ANYS_TIMER_SAMPLER_H
#define ANYS_TIMER_SAMPLER_H

#include "timer/guard.h"

#include <anystream/timer.h>

typedef struct anys_sampler {
    anys_stream *stream;
    const anys_measure_options *options;
    anys_event *start, *end;
    anys_guard *guard; /* NULL if the device has no holds */
    uint64_t samples;  /* for the progress function */
    uint64_t progress_due;
} anys_sampler;

typedef struct anys_sample {
    double device_us, host_us;
    bool blocked; /* the hold had to be opened for it, so its times mean nothing */
    bool forked;  /* it recorded on the stream, so another may have followed it */
    bool worked;  /* it surely queued something */
} anys_sample;

/* Also waits for the stream's earlier work. Call anys_sampler_stop even if this fails. */
anys_status anys_sampler_start(anys_sampler *sampler, anys_stream *stream,
                               const anys_measure_options *options);
void anys_sampler_stop(anys_sampler *sampler);

/* Memory to overwrite before a sample, so that the cache forgets the work's data. */
typedef struct anys_eviction {
    void *memory; /* NULL for a warm cache */
    size_t bytes;
} anys_eviction;

anys_status anys_sampler_take(anys_sampler *sampler, const anys_measure_work *work, bool held,
                              anys_eviction eviction, anys_sample *sample);

#endif
