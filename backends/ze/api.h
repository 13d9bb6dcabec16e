/* Level Zero's header, and what we use of later specifications than Debian 12's 1.4. A newer header
 * checks the functions, which are redeclared, and the assertions at the end. */
#ifndef ANYS_BACKENDS_ZE_API_H
#define ANYS_BACKENDS_ZE_API_H

#include <level_zero/ze_api.h>

#define XPU_QUEUE_IN_ORDER 2U
#define XPU_COUNTER_IMMEDIATE 1U
#define XPU_COUNTER_HOST_VISIBLE 4U

#define XPU_TYPE_IP_VERSION ((ze_structure_type_t)0x1000f)
#define XPU_TYPE_COUNTER_POOL ((ze_structure_type_t)0x20014)
#define XPU_TYPE_COUNTER_EVENT ((ze_structure_type_t)0x2003a)
#define XPU_TYPE_USABLE_MEMORY ((ze_structure_type_t)0x20041)

#define XPU_EXTENSION_COUNTER_POOL "ZE_experimental_event_pool_counter_based"
#define XPU_EXTENSION_IP_VERSION "ZE_extension_device_ip_version"
#define XPU_EXTENSION_USABLE_MEMORY "ZE_extension_device_usablemem_size_properties"

typedef struct xpu_ip_version {
    ze_structure_type_t stype;
    void *pNext;
    uint32_t ipVersion;
} xpu_ip_version;

typedef struct xpu_counter_pool_desc {
    ze_structure_type_t stype;
    const void *pNext;
    uint32_t flags;
} xpu_counter_pool_desc;

typedef struct xpu_counter_event_desc {
    ze_structure_type_t stype;
    const void *pNext;
    uint32_t flags;
    ze_event_scope_flags_t signal, wait;
} xpu_counter_event_desc;

typedef struct xpu_usable_memory {
    ze_structure_type_t stype;
    void *pNext;
    uint64_t currUsableMemSize;
} xpu_usable_memory;

struct _ze_event_counter_based_desc_t;

/* NOLINTBEGIN(readability-redundant-declaration) */
ze_result_t zeCommandListHostSynchronize(ze_command_list_handle_t, uint64_t);
ze_result_t zeCommandListIsImmediate(ze_command_list_handle_t, ze_bool_t *);
ze_result_t zeCommandListGetContextHandle(ze_command_list_handle_t, ze_context_handle_t *);
ze_result_t zeCommandListGetDeviceHandle(ze_command_list_handle_t, ze_device_handle_t *);
ze_result_t zeEventGetSignalScope(ze_event_handle_t, ze_event_scope_flags_t *);
ze_context_handle_t zeDriverGetDefaultContext(ze_driver_handle_t);
ze_result_t zeDeviceSynchronize(ze_device_handle_t);
ze_result_t zeEventCounterBasedCreate(ze_context_handle_t, ze_device_handle_t,
                                      const struct _ze_event_counter_based_desc_t *,
                                      ze_event_handle_t *);
ze_result_t zeEventGetCounterBasedFlags(ze_event_handle_t, uint32_t *);
ze_result_t zeCommandListImmediateGetFlags(ze_command_list_handle_t, ze_command_queue_flags_t *);
ze_result_t zeCommandListImmediateGetMode(ze_command_list_handle_t, ze_command_queue_mode_t *);
ze_result_t zeCommandListImmediateGetPriority(ze_command_list_handle_t,
                                              ze_command_queue_priority_t *);
/* NOLINTEND(readability-redundant-declaration) */

#define XPU_SAME(ours, theirs) _Static_assert((uint64_t)(ours) == (uint64_t)(theirs), #theirs)
#ifdef ZE_EVENT_POOL_COUNTER_BASED_EXP_NAME
XPU_SAME(XPU_QUEUE_IN_ORDER, ZE_COMMAND_QUEUE_FLAG_IN_ORDER);
XPU_SAME(XPU_COUNTER_IMMEDIATE, ZE_EVENT_POOL_COUNTER_BASED_EXP_FLAG_IMMEDIATE);
XPU_SAME(XPU_TYPE_IP_VERSION, ZE_STRUCTURE_TYPE_DEVICE_IP_VERSION_EXT);
XPU_SAME(XPU_TYPE_COUNTER_POOL, ZE_STRUCTURE_TYPE_COUNTER_BASED_EVENT_POOL_EXP_DESC);
XPU_SAME(sizeof(xpu_ip_version), sizeof(ze_device_ip_version_ext_t));
XPU_SAME(sizeof(xpu_counter_pool_desc), sizeof(ze_event_pool_counter_based_exp_desc_t));
#endif
#ifdef ZE_DEVICE_USABLEMEM_SIZE_PROPERTIES_EXT_NAME
XPU_SAME(XPU_COUNTER_IMMEDIATE, ZE_EVENT_COUNTER_BASED_FLAG_IMMEDIATE);
XPU_SAME(XPU_COUNTER_HOST_VISIBLE, ZE_EVENT_COUNTER_BASED_FLAG_HOST_VISIBLE);
XPU_SAME(XPU_TYPE_COUNTER_EVENT, ZE_STRUCTURE_TYPE_EVENT_COUNTER_BASED_DESC);
XPU_SAME(XPU_TYPE_USABLE_MEMORY, ZE_STRUCTURE_TYPE_DEVICE_USABLEMEM_SIZE_EXT_PROPERTIES);
XPU_SAME(sizeof(xpu_counter_event_desc), sizeof(ze_event_counter_based_desc_t));
XPU_SAME(sizeof(xpu_usable_memory), sizeof(ze_device_usablemem_size_ext_properties_t));
#endif

#endif
