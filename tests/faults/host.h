/* What the product asks of the C library. Its copy is linked with --wrap for each such function. */
#ifndef ANYS_TESTS_FAULTS_HOST_H
#define ANYS_TESTS_FAULTS_HOST_H

#include <pthread.h>

/* In place of pthread_create. */
int host_start_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                      void *user);

/* From now on the product's sleeps are cut short, so that its idle threads end. */
void host_hurry(void);

size_t host_live_threads(void);
size_t host_open_descriptors(void);

#endif
