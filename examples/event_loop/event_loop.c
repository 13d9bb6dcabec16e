/* event_loop [DEVICE]: drives a device from a libuv loop, on one thread that never waits for it.
 *
 * Each worker has a stream and one job on it at a time. The outcomes of all jobs come through one
 * port, whose descriptor the loop polls. One job is made to stall, so that its watchdog goes off;
 * a timer shows that the loop keeps turning meanwhile. */
#include "../must.h"

#include <anystream/anystream.h>
#include <uv.h>

#include <stdbool.h>
#include <stdio.h>

#define WORKERS 3
#define JOBS 120
#define STALLING_JOB 60
#define VALUES ((size_t)1 << 16)
#define BYTES (VALUES * sizeof(uint32_t))

#define NS_PER_MS UINT64_C(1000000)
#define TICK_MS 10
#define WATCHDOG_NS (200 * NS_PER_MS)
#define GIVE_UP_NS (30000 * NS_PER_MS)

typedef struct worker {
    anys_stream *stream;
    anys_event *done;
    void *on_device, *on_host;
    uint32_t job;
    bool overdue;
    anys_event *obstacle; /* what the stalling job waits for */
} worker;

typedef struct service {
    anys_device *device;
    anys_port *port;
    worker workers[WORKERS];
    uint32_t jobs_started, jobs_right;

    uv_poll_t outcomes;
    uv_timer_t ticker;
    unsigned ticks;
    uint64_t last_tick_ns, longest_gap_ns;
} service;

static void must_uv(int result) {
    if (result < 0)
        errx(EXIT_FAILURE, "libuv: %s", uv_strerror(result));
}

/* A job fills device memory with its number, and downloads that. All these calls only queue. */
static void start_job(service *app, worker *idle) {
    idle->job = ++app->jobs_started;
    idle->overdue = false;
    if (idle->job == STALLING_JOB) {
        must(anys_event_create_manual(app->device, GIVE_UP_NS, &idle->obstacle));
        must(anys_stream_wait_event(idle->stream, idle->obstacle));
        printf("tick %3u: job %u stalls\n", app->ticks, idle->job);
    }
    must(anys_stream_fill(idle->stream, idle->on_device, &idle->job, sizeof idle->job, BYTES));
    must(anys_stream_copy(idle->stream, idle->on_host, idle->on_device, BYTES));
    must(anys_event_record(idle->done, idle->stream));
    must(anys_port_watch(app->port, idle->done, WATCHDOG_NS, idle));
}

/* A timeout ends only the watch. The job is still queued, so it can be watched again. */
static void on_overdue(service *app, worker *late) {
    printf("tick %3u: job %u is overdue: %s\n", app->ticks, late->job, anys_last_error());
    late->overdue = true;
    if (late->obstacle) {
        must(anys_event_signal(late->obstacle, ANYS_OK));
        anys_event_release(late->obstacle);
        late->obstacle = NULL;
    }
    must(anys_port_watch(app->port, late->done, GIVE_UP_NS, late));
}

static void on_done(service *app, worker *finished) {
    const uint32_t *values = finished->on_host;
    for (size_t i = 0; i < VALUES; i++)
        if (values[i] != finished->job)
            errx(EXIT_FAILURE, "value %zu of job %u is %u", i, finished->job, values[i]);
    app->jobs_right++;
    if (finished->overdue)
        printf("tick %3u: job %u is done after all\n", app->ticks, finished->job);

    if (app->jobs_started < JOBS) {
        start_job(app, finished);
    } else if (app->jobs_right == JOBS) {
        uv_close((uv_handle_t *)&app->outcomes, NULL);
        uv_close((uv_handle_t *)&app->ticker, NULL);
    }
}

/* One outcome a turn: the port stays readable while it has more, and a busy device cannot starve
 * the rest of the loop. */
static void on_readable(uv_poll_t *poll, int result, int events) {
    service *app = poll->data;
    must_uv(result);
    anys_status outcome;
    void *user;
    anys_status taken = anys_port_take(app->port, &outcome, &user);
    must(taken);
    if (taken == ANYS_PENDING)
        return;

    worker *reporting = user;
    if (outcome == ANYS_ERROR_TIMEOUT && !reporting->overdue) {
        on_overdue(app, reporting);
    } else {
        must(outcome);
        on_done(app, reporting);
    }
}

static void on_tick(uv_timer_t *timer) {
    service *app = timer->data;
    uint64_t now = uv_hrtime();
    if (now - app->last_tick_ns > app->longest_gap_ns)
        app->longest_gap_ns = now - app->last_tick_ns;
    app->last_tick_ns = now;
    app->ticks++;
}

static void serve(service *app) {
    uv_loop_t loop;
    must_uv(uv_loop_init(&loop));
    must_uv(uv_poll_init(&loop, &app->outcomes, anys_port_descriptor(app->port)));
    must_uv(uv_timer_init(&loop, &app->ticker));
    app->outcomes.data = app->ticker.data = app;
    must_uv(uv_poll_start(&app->outcomes, UV_READABLE, on_readable));
    must_uv(uv_timer_start(&app->ticker, on_tick, TICK_MS, TICK_MS));
    app->last_tick_ns = uv_hrtime();

    for (int i = 0; i < WORKERS; i++)
        start_job(app, &app->workers[i]);
    uv_run(&loop, UV_RUN_DEFAULT);
    must_uv(uv_loop_close(&loop));
}

/* Opening a device, allocating and freeing can block, so they stay outside the loop. */
static void set_up(service *app, const char *device_name) {
    must(anys_device_get(device_name, &app->device));
    must(anys_port_create(&app->port));
    for (int i = 0; i < WORKERS; i++) {
        worker *each = &app->workers[i];
        char label[32];
        snprintf(label, sizeof label, "worker %d", i);
        anys_stream_options options = {.size = sizeof options, .label = label};
        must(anys_stream_create(app->device, &options, &each->stream));
        must(anys_event_create(app->device, 0, &each->done));
        must(anys_memory_allocate(app->device, ANYS_MEMORY_DEVICE, BYTES, &each->on_device));
        must(anys_memory_allocate(app->device, ANYS_MEMORY_PINNED, BYTES, &each->on_host));
    }
}

static void tear_down(service *app) {
    for (worker *each = app->workers; each < app->workers + WORKERS; each++) {
        anys_stream_release(each->stream);
        anys_event_release(each->done);
        must(anys_memory_free(app->device, each->on_device));
        must(anys_memory_free(app->device, each->on_host));
    }
    anys_port_release(app->port);
}

int main(int argc, char **argv) {
    if (argc > 2 || (argc > 1 && argv[1][0] == '-')) {
        fputs("usage: event_loop [DEVICE]\n", stderr);
        return 2;
    }
    service app = {0};
    set_up(&app, argv[1]);
    serve(&app);
    printf("\nJobs:  %u of %d right on %s\n", app.jobs_right, JOBS, anys_device_name(app.device));
    printf("Ticks: %u, due every %d ms and at most %.1f ms apart\n", app.ticks, TICK_MS,
           (double)app.longest_gap_ns / NS_PER_MS);
    tear_down(&app);
    return EXIT_SUCCESS;
}
