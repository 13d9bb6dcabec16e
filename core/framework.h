/* The frameworks whose current streams we follow. */
#ifndef ANYS_CORE_FRAMEWORK_H
#define ANYS_CORE_FRAMEWORK_H

#include "core/error.h"

#include <anystream/interop.h>

#include <stdatomic.h>

/* In order of precedence: the built-in ones, then those registered, then NULL. */
extern __attribute__((
    visibility("hidden"))) _Atomic(const anys_framework *) anys_frameworks[ANYS_MAX_FRAMEWORKS + 1];

/* Notes a function's failure as the framework's, and returns it. */
anys_status anys_framework_blame(const anys_framework *framework, anys_status status,
                                 uint64_t errors_before);

#endif
