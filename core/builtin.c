/* The one place where the core names what is built on it. */
#include "backends/cpu/cpu.h"
#include "core/backend.h"

anys_backend_entry_point *const anys_built_in_backends[] = {anys_cpu_entry, NULL};
