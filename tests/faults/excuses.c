#include "tests/faults/excuses.h"

#define LOST_WORDS "*@(does not say|must name the call)*"

const excuse excuses[] = {
    /* Only the words of another failure, or of a hang's explanation, are lost. */
    {"strdup < @(fail_input|keep|anys_context_note_fault) <*", LOST_WORDS},
    {"fmemopen < note <*", LOST_WORDS},
    {"calloc < rebuild <*", LOST_WORDS},
    {"* < is_pending <*", LOST_WORDS},
    {"* < @(anys_stream_probe|only_ask) <*", "*cannot be asked*"},
    {"fopen < read_model <*"},

    /* A trace loses a record, or says that it could not start. */
    {"* < @(anys_witness_*|anys_trace_start_by_environment) <*"},
    {"@(fopen|getdelim) <* anys_claim_prepare <*"},
    /* Of two threads' racing host functions, the stream reports only the later one's failure. */
    {"malloc < create < anys_verdict_join < call_alone <*"},
    /* An observer misses an action. */
    {"* < anys_thread_adopt < anys_observe_before <*", "observer.c:*"},

    /* The job waits for a busy thread, or for the next try. */
    {"pthread_create <*"},
    {"timerfd_create < alert_standby <*"},

    /* Something is not reused, or not yet. */
    {"* < anys_roster_reuse <*", "handle.c:*"},
    {"* < @(anys_hold_mark|reuse|renew|anys_lent_settle|anys_lend) <*"},

    /* There is another way. */
    {"* < is_known_idle <*"},
    {"* < @(is_one_pinned_range|can_calibrate) <*"},
    {"hipMalloc < hip_await_all_streams <*"},
    {"zeDriverGetDefaultContext <*"},

    /* It is asked again. */
    {"* < @(*_context_alive|refuses_everything|is_found_lost|xpu_gate_open) <*"},
    {"* < @(anys_recording_reach|xpu_unwrap_stream) <*"},
    {"hipSetDevice < hip_depart <*"},
    /* The other event's own failure may come first. */
    {"* < anys_recording_reach <* query_and_measure <*", "*not ANYS_ERROR_NOT_READY*"},

    /* Tidying up, after the call has done its work. */
    {"cuGraphDestroy < build_batch <*"},
    {"ze*Destroy < @(compile|learn_queue_class|xpu_signal_take) <*"},
    {"zeCommandListHostSynchronize < append_fill <*"},

    /* A driver that cannot start is broken for good. */
    {"@(cu|hip|ze)* < open_driver <*", "anys_device_get: *"},
    /* The device goes without an optional feature. */
    {"* < @(find_function|makes_counter_events) <*"},
    {"zeDevicePciGetPropertiesExt <*"},

    /* Only a check of the caller's pointer is left out. */
    {"zeMemGetAllocProperties < type_in <*"},

    /* HIP answers the same to a bad argument. */
    {"hipModuleLaunchKernel < queue_kernel <*", "*no room for * shared memory*"},
    {"hipGetStreamDeviceId <*", "*is no live HIP stream*"},
    {0},
};
