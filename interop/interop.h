/* The frameworks that are followed by default. */
#ifndef ANYS_INTEROP_INTEROP_H
#define ANYS_INTEROP_INTEROP_H

#include <anystream/interop.h>

extern const anys_framework anys_pytorch, anys_tvm_ffi;

#endif
