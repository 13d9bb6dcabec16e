/* The rest of what libamdhip64 imports. HSA's headers are left out, as no argument is read. */

#define SUCCESS 0
#define GENERIC_ERROR 0x1000

/* Nothing needs doing where all memory is the host's and no code is loaded. */
#define IGNORED(name)   \
    int name(void) {    \
        return SUCCESS; \
    }

#define FAILS(name)           \
    int name(void) {          \
        return GENERIC_ERROR; \
    }

IGNORED(hsa_init)
IGNORED(hsa_shut_down)
IGNORED(hsa_amd_agents_allow_access)
IGNORED(hsa_amd_memory_unlock)
IGNORED(hsa_amd_profiling_async_copy_enable)
IGNORED(hsa_amd_profiling_set_profiler_enabled)
IGNORED(hsa_amd_queue_cu_set_mask)
IGNORED(hsa_amd_queue_set_priority)
IGNORED(hsa_executable_freeze)
IGNORED(hsa_executable_iterate_symbols)
IGNORED(hsa_memory_deregister)
IGNORED(hsa_memory_register)
IGNORED(hsa_system_get_major_extension_table)

FAILS(hsa_agent_extension_supported)
FAILS(hsa_amd_coherency_set_type)
FAILS(hsa_amd_image_create)
FAILS(hsa_amd_interop_map_buffer)
FAILS(hsa_amd_interop_unmap_buffer)
FAILS(hsa_amd_ipc_memory_attach)
FAILS(hsa_amd_ipc_memory_create)
FAILS(hsa_amd_ipc_memory_detach)
FAILS(hsa_amd_memory_async_copy_rect)
FAILS(hsa_amd_signal_value_pointer)
FAILS(hsa_amd_svm_attributes_get)
FAILS(hsa_amd_svm_attributes_set)
FAILS(hsa_amd_svm_prefetch_async)
FAILS(hsa_amd_vmem_address_free)
FAILS(hsa_amd_vmem_address_reserve)
FAILS(hsa_amd_vmem_export_shareable_handle)
FAILS(hsa_amd_vmem_get_access)
FAILS(hsa_amd_vmem_handle_create)
FAILS(hsa_amd_vmem_handle_release)
FAILS(hsa_amd_vmem_import_shareable_handle)
FAILS(hsa_amd_vmem_map)
FAILS(hsa_amd_vmem_set_access)
FAILS(hsa_amd_vmem_unmap)
FAILS(hsa_executable_agent_global_variable_define)
FAILS(hsa_ext_image_create)
FAILS(hsa_ext_image_create_with_layout)
FAILS(hsa_ext_image_data_get_info)
FAILS(hsa_ext_image_destroy)
FAILS(hsa_ext_image_export)
FAILS(hsa_ext_image_import)
FAILS(hsa_ext_sampler_create)
FAILS(hsa_ext_sampler_destroy)
FAILS(hsa_system_extension_supported)
