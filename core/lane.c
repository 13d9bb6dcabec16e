#include "core/lane.h"

#include "support/macros.h"

static void run_lane(anys_job *runner) {
    anys_lane *lane = ANYS_OWNER(runner, anys_lane, runner);
    for (;;) {
        anys_lock_acquire(&lane->lock);
        anys_job *job = anys_job_list_pop(&lane->jobs);
        lane->running = job != NULL;
        anys_lock_release(&lane->lock);
        if (!job)
            return;
        job->run(job);
    }
}

anys_status anys_lane_add(anys_lane *lane, anys_job *job) {
    anys_lock_acquire(&lane->lock);
    anys_status status = ANYS_OK;
    if (!lane->running) {
        lane->runner.run = run_lane;
        status = anys_workers_start(&lane->runner);
    }
    if (status == ANYS_OK) {
        lane->running = true;
        anys_job_list_push(&lane->jobs, job);
    }
    anys_lock_release(&lane->lock);
    return status;
}

anys_job *anys_lane_add_unstarted(anys_lane *lane, anys_job *job) {
    anys_lock_acquire(&lane->lock);
    anys_job *runner = lane->running ? NULL : &lane->runner;
    if (runner)
        runner->run = run_lane;
    lane->running = true;
    anys_job_list_push(&lane->jobs, job);
    anys_lock_release(&lane->lock);
    return runner;
}

bool anys_lane_cancel(anys_lane *lane, anys_job *job) {
    bool found = false;
    anys_lock_acquire(&lane->lock);
    anys_job_list kept = {0};
    for (anys_job *next; (next = anys_job_list_pop(&lane->jobs));) {
        if (next == job)
            found = true;
        else
            anys_job_list_push(&kept, next);
    }
    lane->jobs = kept;
    anys_lock_release(&lane->lock);
    return found;
}

bool anys_lane_idle(anys_lane *lane) {
    anys_lock_acquire(&lane->lock);
    bool idle = !lane->running;
    anys_lock_release(&lane->lock);
    return idle;
}

typedef struct barrier {
    anys_job job;
    atomic_bool passed;
} barrier;

static void pass(anys_job *job) {
    atomic_store(&ANYS_OWNER(job, barrier, job)->passed, true);
}

void anys_lane_flush(anys_lane *lane) {
    barrier end = {.job.run = pass};
    anys_lock_acquire(&lane->lock);
    bool running = lane->running;
    if (running)
        anys_job_list_push(&lane->jobs, &end.job);
    anys_lock_release(&lane->lock);
    if (running)
        for (uint64_t start = anys_now(); !atomic_load(&end.passed); anys_back_off(start))
            anys_workers_retry();
}
