/* endings SCENARIO: the ends of threads and of the process, which Criterion keeps for itself. A
 * scenario passes if the program ends, with status 0. */
#include <anystream/anystream.h>

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static anys_device *cpu;
static anys_stream *stream;
static anys_event *event;
static int calls;

static void require(bool condition) {
    if (!condition) {
        fprintf(stderr, "failed; the last error is \"%s\"\n", anys_last_error());
        abort();
    }
}

static anys_status count_call(anys_status status, void *unused) {
    calls++;
    return ANYS_OK;
}

static anys_status block_for_good(anys_status status, void *reached) {
    sem_post(reached);
    pause(); /* no signal reaches a library thread */
    abort();
}

static void queue_and_record(anys_status (*call)(anys_status status, void *user), void *user) {
    require(!anys_stream_call(stream, call, user) && !anys_event_record(event, stream));
}

static void block_stream(void) {
    static sem_t reached;
    sem_init(&reached, 0, 0);
    queue_and_record(block_for_good, &reached);
    sem_wait(&reached);
    queue_and_record(count_call, NULL);
}

static void release_both(void) {
    anys_stream_release(stream);
    anys_event_release(event);
}

static void work_and_release(void) {
    queue_and_record(count_call, NULL);
    require(!anys_event_synchronize(event) && calls == 1);
    release_both();
}

static void never_called(anys_status status, void *unused) {
    abort();
}

static void block_notification(anys_status status, void *reached) {
    block_for_good(status, reached);
}

static anys_event *manual;
static anys_port *port;

/* A running notification, and behind a hold one of each thing that the library watches. */
static void leave_watches(void) {
    static sem_t reached;
    sem_init(&reached, 0, 0);
    require(!anys_event_notify(event, block_notification, &reached));
    sem_wait(&reached);
    require(!anys_event_create_manual(cpu, ANYS_FOREVER - 1, &manual) &&
            !anys_stream_wait_event(stream, manual) && !anys_event_record(event, stream) &&
            !anys_event_notify(event, never_called, NULL) &&
            !anys_event_notify_within(event, ANYS_FOREVER - 1, never_called, NULL) &&
            !anys_port_create(&port) && !anys_port_watch(port, event, ANYS_FOREVER, NULL));
}

static void exit_now(anys_status status, void *unused) {
    exit(EXIT_SUCCESS);
}

static void destructor(void *unused) {
    work_and_release();
}

/* The scope is left open, and the key is younger than the library's, whose destructor runs first.
 */
static void *end_with_destructor(void *unused) {
    pthread_key_t key;
    require(!anys_stream_enter(stream) && !anys_event_record(event, stream));
    pthread_key_create(&key, destructor);
    pthread_setspecific(key, &calls);
    return unused;
}

int main(int argc, char **argv) {
    require(argc == 2);
    bool blocked_release = strcmp(argv[1], "release-blocked-work-at-exit") == 0;
    bool late_work = strcmp(argv[1], "work-at-exit") == 0;
    /* Before the first call, so that these run after any handler of the library's. */
    if (blocked_release || late_work)
        atexit(late_work ? work_and_release : release_both);
    require(!anys_device_get("cpu", &cpu) && !anys_stream_create(cpu, NULL, &stream) &&
            !anys_event_create(cpu, 0, &event));

    if (blocked_release || strcmp(argv[1], "exit-with-blocked-work") == 0) {
        block_stream();
    } else if (strcmp(argv[1], "work-in-a-thread-destructor") == 0) {
        pthread_t thread;
        pthread_create(&thread, NULL, end_with_destructor, NULL);
        pthread_join(thread, NULL);
        require(calls == 1 && !anys_device_synchronize(cpu));
    } else if (strcmp(argv[1], "exit-with-watches") == 0) {
        leave_watches();
    } else if (strcmp(argv[1], "exit-in-a-notification") == 0) {
        leave_watches();
        require(!anys_event_notify_within(manual, 0, exit_now, NULL));
        pause();
    } else {
        require(late_work);
    }
    return EXIT_SUCCESS;
}
