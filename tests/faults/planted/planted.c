/* Turns the CUDA plugin's stream_create into one with the defect in $PLANTED, which shows only when
 * its last allocation fails. The sweep must find each. */
#include "backends/common/host.h"

#include <stdlib.h>
#include <string.h>

static const anys_backend_vtable *sound;
static void *volatile scratch;

static bool is_planted(const char *defect) {
    const char *planted = getenv("PLANTED");
    return planted && strcmp(planted, defect) == 0;
}

static anys_status create_with_defect(void *context, int32_t priority, void **stream) {
    static bool broken;
    ANYS_TRY(broken ? ANYS_HOST_NO_MEMORY() : sound->stream_create(context, priority, stream));
    scratch = malloc(1);
    if (scratch) {
        free(scratch);
        return ANYS_OK;
    }
    scratch = is_planted("lost_block") ? calloc(1, 1) : NULL;
    scratch = NULL;
    if (is_planted("swallowed"))
        return ANYS_OK;
    if (!is_planted("lost_stream"))
        sound->stream_destroy(context, *stream);
    broken = is_planted("unusable");
    return ANYS_HOST_FAIL(is_planted("wrong_status") ? ANYS_ERROR_DRIVER : ANYS_ERROR_OUT_OF_MEMORY,
                          is_planted("wrong_cause") ? "it failed" : "the host is out of memory");
}

const anys_backend_vtable *__wrap_anys_host_greet(uint32_t abi, const anys_backend_host *host,
                                                  const anys_backend_vtable *vtable) {
    static anys_backend_vtable changed;
    anys_host = host;
    sound = vtable;
    changed = *vtable;
    changed.stream_create = create_with_defect;
    return &changed;
}
