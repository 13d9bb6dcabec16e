/* The one place where the core names what is built on it. */
#include "backends/cpu/cpu.h"
#include "core/backend.h"
#include "core/framework.h"
#include "interop/interop.h"

anys_backend_entry_point *const anys_built_in_backends[] = {anys_cpu_entry, NULL};

_Atomic(const anys_framework *) anys_frameworks[ANYS_MAX_FRAMEWORKS + 1] = {&anys_pytorch,
                                                                            &anys_tvm_ffi};
