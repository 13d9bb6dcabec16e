/* The topics, each a file of cases/. */
#ifndef ANYS_CONFORMANCE_TOPICS_H
#define ANYS_CONFORMANCE_TOPICS_H

#include "conformance/fixtures.h"
#include "conformance/notice.h"

/* Each table ends with a row that has no name. */
extern const conformance_case device_cases[];
extern const conformance_case stream_cases[];
extern const conformance_case handle_cases[];
extern const conformance_case scope_cases[];
extern const conformance_case host_wait_cases[];
extern const conformance_case stream_wait_cases[];
extern const conformance_case call_cases[];
extern const conformance_case failure_cases[];
extern const conformance_case event_cases[];
extern const conformance_case elapsed_cases[];
extern const conformance_case native_event_cases[];
extern const conformance_case memory_cases[];
extern const conformance_case transfer_cases[];
extern const conformance_case module_cases[];
extern const conformance_case launch_cases[];
extern const conformance_case peer_cases[];
extern const conformance_case notify_cases[];
extern const conformance_case watchdog_cases[];
extern const conformance_case wait_many_cases[];
extern const conformance_case port_cases[];
extern const conformance_case cross_backend_cases[];
extern const conformance_case manual_cases[];
extern const conformance_case ipc_cases[];
extern const conformance_case ipc_process_cases[];
extern const conformance_case thread_cases[];
extern const conformance_case race_cases[];
extern const conformance_case timer_cases[];
extern const conformance_case observer_cases[];
extern const conformance_case unfinished_cases[];
extern const conformance_case binding_cases[];
extern const conformance_case bad_input_cases[];

#endif
