/* A loader that cannot find its validation layer goes on without it, and says nothing. */
#include "tests/ze/rig.h"

Test(canary, the_validation_layer_is_on, .init = open_rig) {
    ze_event_pool_desc_t one = {ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, NULL,
                                ZE_EVENT_POOL_FLAG_HOST_VISIBLE, 1};
    ze_event_pool_handle_t pool;
    ZE_OK(zeEventPoolCreate(native_context, &one, 1, &native_device, &pool));
    /* The test driver never looks at the scope. */
    ze_event_desc_t bad_scope = {ZE_STRUCTURE_TYPE_EVENT_DESC, .signal = 0x100};
    ze_event_handle_t event;
    cr_assert_eq(zeEventCreate(pool, &bad_scope, &event), ZE_RESULT_ERROR_INVALID_ENUMERATION);
    ZE_OK(zeEventPoolDestroy(pool));
}
