/* The one place where the core names what is built on it. */
#include "core/builtin.h"

#include "backends/cpu/cpu.h"
#include "core/backend.h"
#include "core/framework.h"
#include "interop/interop.h"
#include "trace/trace.h"

anys_backend_entry_point *const anys_built_in_backends[] = {anys_cpu_entry, NULL};

_Atomic(const anys_framework *) anys_frameworks[ANYS_MAX_FRAMEWORKS + 1] = {&anys_pytorch,
                                                                            &anys_tvm_ffi};

void anys_built_ins_start(void) {
    anys_trace_start_by_environment();
}

void anys_built_ins_exit(void) {
    anys_trace_before_drivers_end();
}

void anys_built_ins_after_fork(void) {
    anys_trace_after_fork();
}
