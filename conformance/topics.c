#include "conformance/topics.h"

static const conformance_case *const topics[] = {
    device_cases,        stream_cases, handle_cases,   scope_cases,       host_wait_cases,
    stream_wait_cases,   call_cases,   failure_cases,  event_cases,       elapsed_cases,
    native_event_cases,  memory_cases, transfer_cases, module_cases,      launch_cases,
    peer_cases,          notify_cases, watchdog_cases, wait_many_cases,   port_cases,
    cross_backend_cases, manual_cases, ipc_cases,      ipc_process_cases, thread_cases,
    race_cases,          timer_cases,  observer_cases, unfinished_cases,  binding_cases,
    bad_input_cases,
};

const conformance_case *conformance_case_at(size_t index) {
    for (size_t i = 0; i < ANYS_COUNT(topics); i++)
        for (const conformance_case *each = topics[i]; each->name; each++)
            if (index-- == 0)
                return each;
    return NULL;
}
