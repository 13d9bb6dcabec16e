/* The built-in CPU backend. */
#ifndef ANYS_BACKENDS_CPU_CPU_H
#define ANYS_BACKENDS_CPU_CPU_H

#include <anystream/backend.h>

const anys_backend_vtable *anys_cpu_entry(uint32_t abi, const anys_backend_host *host);

#endif
