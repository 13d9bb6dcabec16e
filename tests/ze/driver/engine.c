/* The thread that plays the GPUs: it takes one command in turn from each list that can go on. */
#include "tests/ze/driver/state.h"

#include <signal.h>

static ze_command_list_handle_t busy;
static uint64_t submitted;

/* Most of Intel's GPUs put lists of one priority into one hardware queue. */
static bool is_behind_another(ze_command_list_handle_t list) {
    for (ze_command_list_handle_t other = busy; other; other = other->next_busy)
        if (other->device == list->device && other->made_as.priority == list->made_as.priority &&
            other->first->serial < list->first->serial)
            return true;
    return false;
}

static bool can_go_on(ze_command_list_handle_t list) {
    if (list->device->letter == 'i' && is_behind_another(list))
        return false;
    return !list->paused && !list->device->lost && (!list->first->wait || list->first->wait->set);
}

static void count_uses(const command *queued, int change) {
    for (size_t i = 0; i < ANYS_COUNT(queued->uses); i++)
        if (queued->uses[i])
            *queued->uses[i] += (size_t)change;
    if (queued->wait)
        queued->wait->queued_uses += (size_t)change;
    if (queued->signal)
        queued->signal->queued_uses += (size_t)change;
}

static void drop_first(ze_command_list_handle_t list) {
    command *done = list->first;
    list->first = done->next;
    count_uses(done, -1);
    release_flag(done->wait);
    release_flag(done->signal);
    free_object(done->launch);
    free_object(done);
}

static void leave_busy(ze_command_list_handle_t list) {
    ze_command_list_handle_t *link = &busy;
    while (*link != list)
        link = &(*link)->next_busy;
    *link = list->next_busy;
}

static void join_busy(ze_command_list_handle_t list) {
    ze_command_list_handle_t *link = &busy;
    while (*link)
        link = &(*link)->next_busy;
    *link = list;
    list->next_busy = NULL;
}

static ze_command_list_handle_t running;

static void step(ze_command_list_handle_t list) {
    const command *next = list->first;
    if (next->run) {
        running = list;
        pthread_mutex_unlock(&state.mutex);
        next->run(next);
        pthread_mutex_lock(&state.mutex);
        running = NULL;
    }
    if (next->signal)
        next->signal->set = true;
    drop_first(list);
    leave_busy(list);
    if (list->first)
        join_busy(list);
    pthread_cond_broadcast(&state.changed);
}

static void *work(void *unused) {
    pthread_mutex_lock(&state.mutex);
    for (;;) {
        ze_command_list_handle_t list = busy;
        while (list && !can_go_on(list))
            list = list->next_busy;
        if (list)
            step(list);
        else
            pthread_cond_wait(&state.changed, &state.mutex);
    }
    return unused;
}

static void start_engine(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, work, NULL) == 0, "no thread");
    pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void submit(ze_command_list_handle_t list, command queued) {
    if (!submitted)
        start_engine();
    queued.serial = ++submitted;
    count_uses(&queued, 1);
    command *added = memcpy(new_object(PLAIN, sizeof queued), &queued, sizeof queued);
    if (list->first) {
        list->last = list->last->next = added;
        return;
    }
    list->first = list->last = added;
    join_busy(list);
    pthread_cond_broadcast(&state.changed);
}

ze_result_t await_list(ze_command_list_handle_t list) {
    while (running == list || (list->first && !list->device->lost))
        block();
    REFUSE_IF(list->first, DEVICE_LOST);
    return ZE_RESULT_SUCCESS;
}

static bool has_work_up_to(ze_device_handle_t device, uint64_t serial) {
    for (ze_command_list_handle_t list = busy; list; list = list->next_busy)
        if (list->device == device && list->first->serial <= serial)
            return true;
    return false;
}

ze_result_t await_device(ze_device_handle_t device) {
    for (uint64_t serial = submitted; !device->lost && has_work_up_to(device, serial);)
        block();
    REFUSE_IF(device->lost, DEVICE_LOST);
    return ZE_RESULT_SUCCESS;
}

void abandon(ze_command_list_handle_t list) {
    if (list->first)
        leave_busy(list);
    while (list->first)
        drop_first(list);
}
