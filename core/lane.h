/* A lane runs its jobs one at a time, in order, on the workers. Zero is an empty lane. */
#ifndef ANYS_CORE_LANE_H
#define ANYS_CORE_LANE_H

#include "core/workers.h"
#include "support/lock.h"

typedef struct anys_lane {
    anys_job runner;
    anys_job_list jobs;
    anys_lock lock;
    bool running;
} anys_lane;

anys_status anys_lane_add(anys_lane *lane, anys_job *job);

/* Starts no thread. Returns the lane's own job, which the caller must see run, unless it is
 * running. */
anys_job *anys_lane_add_unstarted(anys_lane *lane, anys_job *job);

/* True if the job had not started, and now never will. */
bool anys_lane_cancel(anys_lane *lane, anys_job *job);

/* Once this is true, no worker touches the lane until the next job is added. */
bool anys_lane_idle(anys_lane *lane);

/* Blocks until the jobs added so far have run. */
void anys_lane_flush(anys_lane *lane);

#endif
