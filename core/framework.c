#include "core/framework.h"

#include "core/sized.h"

#include <stdlib.h>

anys_status anys_framework_blame(const anys_framework *framework, anys_status status,
                                 uint64_t errors_before) {
    anys_note_cause("the current stream cannot be shared with %s", framework->name);
    anys_note_user_failure(errors_before);
    return status < 0 ? status : ANYS_ERROR_INVALID_ARGUMENT;
}

static anys_status enlist(const anys_framework *framework) {
    for (size_t i = 0; i < ANYS_MAX_FRAMEWORKS; i++) {
        const anys_framework *other = NULL;
        if (atomic_compare_exchange_strong(&anys_frameworks[i], &other, framework))
            return ANYS_OK;
        if (strcmp(other->name, framework->name) == 0)
            return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "%s is registered already", other->name);
    }
    return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "the limit is %d frameworks",
                     ANYS_MAX_FRAMEWORKS);
}

static anys_status register_framework(const anys_framework *given) {
    anys_framework framework;
    if (!given)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "framework is NULL");
    ANYS_TRY(anys_sized_read(&framework, sizeof framework, given));
    ANYS_REQUIRE(framework.name);
    ANYS_REQUIRE(framework.get);
    anys_framework *kept = malloc(sizeof *kept);
    if (!kept)
        return ANYS_FAIL_NO_MEMORY();
    *kept = framework;
    anys_status status = enlist(kept);
    if (status < 0)
        free(kept);
    return status; /* NOLINT(clang-analyzer-unix.Malloc): the list keeps it */
}

anys_status anys_framework_register(const anys_framework *framework) {
    return ANYS_REPORT(NULL, register_framework(framework));
}
