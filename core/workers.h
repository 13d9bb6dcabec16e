/* The library's threads. They are started on demand, so a blocked job holds up no other, and they
 * end after a second without work. */
#ifndef ANYS_CORE_WORKERS_H
#define ANYS_CORE_WORKERS_H

#include <anystream/backend.h>

typedef struct anys_job_list {
    anys_job *first, *last;
} anys_job_list;

static inline void anys_job_list_push(anys_job_list *list, anys_job *job) {
    job->next = NULL;
    *(list->first ? &list->last->next : &list->first) = job;
    list->last = job;
}

static inline anys_job *anys_job_list_pop(anys_job_list *list) {
    anys_job *job = list->first;
    if (job)
        list->first = job->next;
    return job;
}

/* Fails only if there is no worker and none can be started. */
anys_status anys_workers_start(anys_job *job);
bool anys_workers_wanted(void);

/* True while a job waits because a thread could not be started. Waits call this, to try again. */
bool anys_workers_retry(void);
void anys_workers_after_fork(void);

#endif
