/* Fixtures for interprocess events, and for the second process that shares them. */
#ifndef ANYS_CONFORMANCE_SHARED_EVENT_H
#define ANYS_CONFORMANCE_SHARED_EVENT_H

#include "conformance/fixtures.h"

typedef struct ipc_handle {
    uint8_t bytes[ANYS_IPC_HANDLE_BYTES];
} ipc_handle;

ipc_handle export_event(anys_event *event);
anys_event *opened_event(anys_device *device, const ipc_handle *handle);
void expect_refused(anys_device *device, const ipc_handle *handle, anys_status expected,
                    const char *words);

/* A fresh process, since a fork cannot use a GPU. It runs one of the partner_roles on the same
 * device, and is killed if the case ends first. */
typedef struct partner partner;
extern const conformance_case partner_roles[];
partner *start_partner(anys_device *device, const char *role);

/* In a role, the process of the case. */
partner *own_starter(void);

/* Checks that its role has passed. */
void finish_partner(partner *other);
void kill_partner(partner *other);

void send_event(partner *other, anys_event *event);
ipc_handle receive_handle(partner *other);
anys_event *receive_event(partner *other, anys_device *device);

/* Returns once both processes have called it. */
void meet(partner *other);

#endif
