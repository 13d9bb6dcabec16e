<abi-corpus version='2.1'>
  <elf-variable-symbols>
    <elf-symbol name='anys_action_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_action_name_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_backend_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_backend_at_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_backend_count_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_backend_device_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_backend_device_count_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_backend_driver_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_backend_driver_info_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_backend_entry_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_backend_host_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_backend_kernel_info_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_backend_name_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_backend_plugin_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_backend_vtable_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_backend_wrapped_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_capability_name_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_cpu_block_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_cpu_kernel_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_device_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_device_backend_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_device_describe_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_device_get_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_device_index_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_device_make_current_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_device_name_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_device_native_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_device_priorities_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_device_properties_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_device_synchronize_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_dump_unfinished_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_create_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_create_manual_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_device_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_elapsed_time_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_export_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_flags_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_id_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_import_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_ipc_handle_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_ipc_open_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_notify_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_notify_within_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_query_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_record_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_release_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_retain_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_signal_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_synchronize_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_synchronize_for_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_wait_all_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_event_wait_any_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_fail_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_framework_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_framework_register_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_host_call_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_job_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_kernel_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_last_error_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_launch_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_measure_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_measure_compare_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_measure_options_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_measure_work_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_measurement_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_measurement_quantile_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_measurement_release_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_memory_allocate_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_memory_free_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_memory_free_later_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_memory_register_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_memory_unregister_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_memory_usage_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_method_name_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_module_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_module_kernel_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_module_load_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_module_load_file_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_module_unload_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_module_unload_later_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_observer_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_observer_attach_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_observer_detach_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_port_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_port_create_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_port_descriptor_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_port_release_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_port_take_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_port_watch_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_status_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_status_name_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stop_name_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_call_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_clear_error_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_copy_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_create_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_current_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_device_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_enter_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_fill_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_id_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_is_capturing_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_label_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_launch_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_leave_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_native_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_options_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_priority_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_query_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_range_begin_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_range_end_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_release_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_retain_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_set_current_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_synchronize_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_synchronize_for_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_wait_event_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_wait_stream_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_stream_wrap_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_thread_interrupt_check_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_thread_set_interrupt_check_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_trace_flush_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_trace_start_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_trace_stop_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='anys_version_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='constants' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='probe.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='ac5ab595' size-in-bits='192' id='33af364b'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='2048' id='d1617432'>
      <subrange length='256' type-id='f0981eeb' id='36e5b9fa'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='256' id='16dc656a'>
      <subrange length='32' type-id='f0981eeb' id='ae5bde82'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='4064' id='040ffb78'>
      <subrange length='508' type-id='f0981eeb' id='29bc7ef0'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='512' id='59daf3ef'>
      <subrange length='64' type-id='f0981eeb' id='b10be967'/>
    </array-type-def>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='constants' id='71b97ec5'>
      <underlying-type type-id='94b8df49'/>
      <enumerator name='ANYS_ACTION_ALLOCATE_' value='12'/>
      <enumerator name='ANYS_ACTION_CALL_' value='17'/>
      <enumerator name='ANYS_ACTION_COPY_' value='14'/>
      <enumerator name='ANYS_ACTION_DEVICE_SYNCHRONIZE_' value='11'/>
      <enumerator name='ANYS_ACTION_EVENT_CREATE_' value='2'/>
      <enumerator name='ANYS_ACTION_EVENT_RELEASE_' value='3'/>
      <enumerator name='ANYS_ACTION_EVENT_SYNCHRONIZE_' value='8'/>
      <enumerator name='ANYS_ACTION_FILL_' value='15'/>
      <enumerator name='ANYS_ACTION_FLAG_CACHED_' value='1'/>
      <enumerator name='ANYS_ACTION_FLAG_MEASURED_' value='2'/>
      <enumerator name='ANYS_ACTION_FREE_' value='13'/>
      <enumerator name='ANYS_ACTION_LAUNCH_' value='16'/>
      <enumerator name='ANYS_ACTION_RANGE_BEGIN_' value='18'/>
      <enumerator name='ANYS_ACTION_RANGE_END_' value='19'/>
      <enumerator name='ANYS_ACTION_RECORD_' value='4'/>
      <enumerator name='ANYS_ACTION_SIGNAL_' value='5'/>
      <enumerator name='ANYS_ACTION_STREAM_CREATE_' value='0'/>
      <enumerator name='ANYS_ACTION_STREAM_RELEASE_' value='1'/>
      <enumerator name='ANYS_ACTION_STREAM_SYNCHRONIZE_' value='10'/>
      <enumerator name='ANYS_ACTION_WAIT_ANY_' value='9'/>
      <enumerator name='ANYS_ACTION_WAIT_EVENT_' value='6'/>
      <enumerator name='ANYS_ACTION_WAIT_STREAM_' value='7'/>
      <enumerator name='ANYS_BACKEND_ABI_' value='1'/>
      <enumerator name='ANYS_BACKEND_DEFAULT_STREAMS_' value='2'/>
      <enumerator name='ANYS_BACKEND_DRIVERLESS_' value='4'/>
      <enumerator name='ANYS_BACKEND_GPU_' value='1'/>
      <enumerator name='ANYS_BACKEND_IPC_BYTES_' value='256'/>
      <enumerator name='ANYS_CAPABILITY_CAPTURE_' value='64'/>
      <enumerator name='ANYS_CAPABILITY_EXTERNAL_EVENTS_' value='256'/>
      <enumerator name='ANYS_CAPABILITY_FOREIGN_STREAMS_' value='8'/>
      <enumerator name='ANYS_CAPABILITY_HOLDS_' value='128'/>
      <enumerator name='ANYS_CAPABILITY_IPC_' value='512'/>
      <enumerator name='ANYS_CAPABILITY_KERNELS_' value='2'/>
      <enumerator name='ANYS_CAPABILITY_NATIVE_EVENTS_' value='16'/>
      <enumerator name='ANYS_CAPABILITY_PRIORITIES_' value='4'/>
      <enumerator name='ANYS_CAPABILITY_REGISTRATION_' value='32'/>
      <enumerator name='ANYS_CAPABILITY_TIMING_' value='1'/>
      <enumerator name='ANYS_EMPTY_BATCH_' value='64'/>
      <enumerator name='ANYS_ERROR_ABANDONED_' value='-21'/>
      <enumerator name='ANYS_ERROR_BAD_MODULE_' value='-15'/>
      <enumerator name='ANYS_ERROR_BAD_PLUGIN_' value='-17'/>
      <enumerator name='ANYS_ERROR_CAPTURING_' value='-10'/>
      <enumerator name='ANYS_ERROR_DEADLOCK_' value='-14'/>
      <enumerator name='ANYS_ERROR_DEVICE_FAULT_' value='-12'/>
      <enumerator name='ANYS_ERROR_DEVICE_MISMATCH_' value='-9'/>
      <enumerator name='ANYS_ERROR_DEVICE_RESET_' value='-18'/>
      <enumerator name='ANYS_ERROR_DRIVER_' value='-13'/>
      <enumerator name='ANYS_ERROR_EXPIRED_' value='-24'/>
      <enumerator name='ANYS_ERROR_FORKED_' value='-11'/>
      <enumerator name='ANYS_ERROR_INTERRUPTED_' value='-20'/>
      <enumerator name='ANYS_ERROR_INVALID_ARGUMENT_' value='-1'/>
      <enumerator name='ANYS_ERROR_IO_' value='-23'/>
      <enumerator name='ANYS_ERROR_NOT_FOUND_' value='-16'/>
      <enumerator name='ANYS_ERROR_NOT_READY_' value='-6'/>
      <enumerator name='ANYS_ERROR_NOT_RECORDED_' value='-7'/>
      <enumerator name='ANYS_ERROR_NO_DEVICE_' value='-2'/>
      <enumerator name='ANYS_ERROR_NO_WORK_' value='-19'/>
      <enumerator name='ANYS_ERROR_OUT_OF_MEMORY_' value='-4'/>
      <enumerator name='ANYS_ERROR_TIMEOUT_' value='-5'/>
      <enumerator name='ANYS_ERROR_TIMING_DISABLED_' value='-8'/>
      <enumerator name='ANYS_ERROR_UNSUPPORTED_' value='-3'/>
      <enumerator name='ANYS_ERROR_USER_' value='-22'/>
      <enumerator name='ANYS_EVENT_BLOCKING_' value='2'/>
      <enumerator name='ANYS_EVENT_EXTERNAL_' value='8'/>
      <enumerator name='ANYS_EVENT_INTERPROCESS_' value='4'/>
      <enumerator name='ANYS_EVENT_MANUAL_' value='16'/>
      <enumerator name='ANYS_EVENT_TIMING_' value='1'/>
      <enumerator name='ANYS_FOREVER_' value='-1'/>
      <enumerator name='ANYS_IPC_HANDLE_BYTES_' value='64'/>
      <enumerator name='ANYS_MAX_ARGUMENTS_' value='1024'/>
      <enumerator name='ANYS_MAX_ARGUMENT_BYTES_' value='32764'/>
      <enumerator name='ANYS_MAX_BACKENDS_' value='64'/>
      <enumerator name='ANYS_MAX_BACKEND_NAME_BYTES_' value='31'/>
      <enumerator name='ANYS_MAX_CANDIDATES_' value='100000'/>
      <enumerator name='ANYS_MAX_CPU_DEVICES_' value='1024'/>
      <enumerator name='ANYS_MAX_CPU_SHARED_BYTES_' value='16777216'/>
      <enumerator name='ANYS_MAX_DEVICES_' value='4096'/>
      <enumerator name='ANYS_MAX_FRAMEWORKS_' value='16'/>
      <enumerator name='ANYS_MAX_LABEL_BYTES_' value='255'/>
      <enumerator name='ANYS_MAX_MODULE_BYTES_' value='2147483648'/>
      <enumerator name='ANYS_MAX_OBSERVERS_' value='16'/>
      <enumerator name='ANYS_MAX_SAMPLES_' value='10000000'/>
      <enumerator name='ANYS_MAX_SCOPES_' value='4096'/>
      <enumerator name='ANYS_MAX_WATCHES_' value='1000000'/>
      <enumerator name='ANYS_MEASURE_COLD_CACHE_' value='1'/>
      <enumerator name='ANYS_MEASURE_DROP_LOSERS_' value='2'/>
      <enumerator name='ANYS_MEMORY_DEVICE_' value='0'/>
      <enumerator name='ANYS_MEMORY_PINNED_' value='1'/>
      <enumerator name='ANYS_METHOD_CALIBRATED_' value='0'/>
      <enumerator name='ANYS_METHOD_EVENTS_' value='2'/>
      <enumerator name='ANYS_METHOD_FALLBACK_' value='3'/>
      <enumerator name='ANYS_METHOD_HELD_' value='1'/>
      <enumerator name='ANYS_NATIVE_CONTEXT_' value='1'/>
      <enumerator name='ANYS_NATIVE_DEVICE_' value='0'/>
      <enumerator name='ANYS_OK_' value='0'/>
      <enumerator name='ANYS_PENDING_' value='1'/>
      <enumerator name='ANYS_STOP_BUDGET_' value='2'/>
      <enumerator name='ANYS_STOP_DROPPED_' value='4'/>
      <enumerator name='ANYS_STOP_MAX_SAMPLES_' value='3'/>
      <enumerator name='ANYS_STOP_PRECISION_' value='0'/>
      <enumerator name='ANYS_STOP_RESOLUTION_' value='1'/>
      <enumerator name='ANYS_STOP_SPLIT_' value='5'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <class-decl name='anys_action' size-in-bits='896' is-struct='yes' visibility='default' id='fc92785d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='device' type-id='ac92448d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='stream' type-id='874901ef' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='other' type-id='874901ef' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='event' type-id='4658edf5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='stream_id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='other_id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='event_id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='to' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='from' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='launch' type-id='0e02eabb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='anys_backend_driver_info' size-in-bits='4160' is-struct='yes' visibility='default' id='a4da09bd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='device_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='description' type-id='040ffb78' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='anys_backend_host' size-in-bits='256' is-struct='yes' visibility='default' id='b843c068'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='fail' type-id='190daf3f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='start' type-id='56f40bda' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='jobs_waiting' type-id='32246342' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='anys_backend_kernel_info' size-in-bits='256' is-struct='yes' visibility='default' id='74838ee4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kernel' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='parameter_count' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='parameter_sizes' type-id='78c01427' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='anys_backend_vtable' size-in-bits='3136' is-struct='yes' visibility='default' id='be9ca71c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='alias' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='event_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='open' type-id='76ef5f3b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='device_describe' type-id='882063a7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='device_current' type-id='e5a07005' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='context_open' type-id='9cfad9b1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='context_alive' type-id='0bec2760' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='context_make_current' type-id='b9b212f5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='context_priorities' type-id='b1fa188d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='context_native' type-id='0b918975' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='context_synchronize' type-id='b9b212f5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='stream_create' type-id='6c7db5fe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='stream_destroy' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='stream_wrap' type-id='3f8118dd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='stream_unwrap' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='stream_native' type-id='874ce7f8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='stream_capturing' type-id='17be6503' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='stream_query' type-id='585e1de9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='stream_wait' type-id='e8fed509' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='stream_call' type-id='d4ffc239' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='stream_copy' type-id='b7a6df43' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='stream_fill' type-id='4d12b671' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='event_create' type-id='3cea6a1b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='event_destroy' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='event_record' type-id='9aa9b18f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='event_query' type-id='585e1de9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='event_sleep' type-id='1f6ac5aa' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1856'>
        <var-decl name='event_elapsed' type-id='36775ab0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1920'>
        <var-decl name='event_export' type-id='8f1e1c27' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1984'>
        <var-decl name='event_import' type-id='9aa9b18f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='memory_allocate' type-id='062dc21b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2112'>
        <var-decl name='memory_free' type-id='3cea6a1b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='memory_register' type-id='40a3f6a3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2240'>
        <var-decl name='memory_unregister' type-id='585e1de9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='memory_usage' type-id='e874ce6b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2368'>
        <var-decl name='module_load' type-id='83d6c4d1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2432'>
        <var-decl name='module_unload' type-id='585e1de9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2496'>
        <var-decl name='module_kernel' type-id='4ce90fdf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2560'>
        <var-decl name='stream_launch' type-id='dbadf3ff' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2624'>
        <var-decl name='hold_create' type-id='1938e4f3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2688'>
        <var-decl name='stream_hold' type-id='84812415' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2752'>
        <var-decl name='hold_open' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2816'>
        <var-decl name='stream_launch_empty' type-id='82f74c99' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2880'>
        <var-decl name='event_record_external' type-id='84812415' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2944'>
        <var-decl name='stream_wait_external' type-id='84812415' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3008'>
        <var-decl name='event_share' type-id='84812415' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3072'>
        <var-decl name='event_open' type-id='84812415' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='anys_backend_wrapped' size-in-bits='256' is-struct='yes' visibility='default' id='bf69511f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='context' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='stream' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='priority' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='anys_cpu_block' size-in-bits='448' is-struct='yes' visibility='default' id='808a3add'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='index' type-id='6f7eb9e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='grid' type-id='6f7eb9e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='threads' type-id='6f7eb9e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='shared_bytes' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='shared' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='anys_device_properties' size-in-bits='3264' is-struct='yes' visibility='default' id='1a15d203'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='model' type-id='d1617432' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2112'>
        <var-decl name='architecture' type-id='59daf3ef' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2624'>
        <var-decl name='pci_address' type-id='16dc656a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2880'>
        <var-decl name='uuid' type-id='fa9986a5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3008'>
        <var-decl name='capabilities' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3072'>
        <var-decl name='memory_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3136'>
        <var-decl name='cache_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3200'>
        <var-decl name='compute_units' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3232'>
        <var-decl name='max_block_threads' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='anys_framework' size-in-bits='384' is-struct='yes' visibility='default' id='c92c96d9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='get' type-id='9521f633' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='set' type-id='09f80e37' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='restore' type-id='93c80711' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='anys_host_call' size-in-bits='256' is-struct='yes' visibility='default' id='c65d34ae'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='run' type-id='edb7dc61' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='words' type-id='33af364b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='anys_job' size-in-bits='128' is-struct='yes' visibility='default' id='4b920a7e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='run' type-id='6bd3cb95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='next' type-id='e42a8744' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='anys_launch' size-in-bits='448' is-struct='yes' visibility='default' id='169f6278'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='grid' type-id='6f7eb9e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='block' type-id='6f7eb9e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='shared_bytes' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='argument_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='arguments' type-id='7acd98a2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='argument_sizes' type-id='ee21e71c' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='anys_measure_options' size-in-bits='448' is-struct='yes' visibility='default' id='2dc09110'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='precision' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='budget_ns' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='min_samples' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='max_samples' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='flags' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='progress' type-id='018e9e6f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='anys_measure_work' size-in-bits='384' is-struct='yes' visibility='default' id='78723803'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='queue' type-id='0c5e74e7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='set_up' type-id='0c5e74e7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='operations' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='anys_measurement' size-in-bits='1280' is-struct='yes' visibility='default' id='709e401d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='median_us' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='median_low_us' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='median_high_us' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='confidence' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='mean_us' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='min_us' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='max_us' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='host_us' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='offset_us' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='tick_us' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='drift' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='gigabytes_per_second' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='operations_per_second' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='ratio' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='ratio_low' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='ratio_high' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='method' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1120'>
        <var-decl name='stop' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='cold_cache' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1184'>
        <var-decl name='sample_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='samples_us' type-id='a6370261' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='anys_observer' size-in-bits='256' is-struct='yes' visibility='default' id='51d61c49'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='before' type-id='e9fe1a51' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='after' type-id='d84e8456' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='anys_stream_options' size-in-bits='192' is-struct='yes' visibility='default' id='49205006'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='label' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='priority' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='__uint8_t' type-id='002ac4a6' id='c51d6389'/>
    <typedef-decl name='anys_action' type-id='fc92785d' id='e2cdc24a'/>
    <typedef-decl name='anys_backend' type-id='5f3fb615' id='76246938'/>
    <typedef-decl name='anys_backend_driver_info' type-id='a4da09bd' id='9dd113bc'/>
    <typedef-decl name='anys_backend_host' type-id='b843c068' id='eced20cf'/>
    <typedef-decl name='anys_backend_kernel_info' type-id='74838ee4' id='d02f2365'/>
    <typedef-decl name='anys_backend_vtable' type-id='be9ca71c' id='788cc923'/>
    <typedef-decl name='anys_backend_wrapped' type-id='bf69511f' id='05ca38ee'/>
    <typedef-decl name='anys_cpu_block' type-id='808a3add' id='9be77880'/>
    <typedef-decl name='anys_cpu_kernel' type-id='7432be4a' id='a5d77536'/>
    <typedef-decl name='anys_device' type-id='dffe49ad' id='4699953a'/>
    <typedef-decl name='anys_device_properties' type-id='1a15d203' id='8bf5af16'/>
    <typedef-decl name='anys_event' type-id='415736a5' id='a9318058'/>
    <typedef-decl name='anys_framework' type-id='c92c96d9' id='56e894b8'/>
    <typedef-decl name='anys_host_call' type-id='c65d34ae' id='2cef5f17'/>
    <typedef-decl name='anys_job' type-id='4b920a7e' id='023ea3e3'/>
    <typedef-decl name='anys_kernel' type-id='b2f6c95e' id='412047d5'/>
    <typedef-decl name='anys_launch' type-id='169f6278' id='fd4c22e3'/>
    <typedef-decl name='anys_measure_options' type-id='2dc09110' id='69c4195d'/>
    <typedef-decl name='anys_measure_work' type-id='78723803' id='8c7c86e8'/>
    <typedef-decl name='anys_measurement' type-id='709e401d' id='f7935634'/>
    <typedef-decl name='anys_module' type-id='2d42f3c3' id='0001df18'/>
    <typedef-decl name='anys_observer' type-id='51d61c49' id='770a58ca'/>
    <typedef-decl name='anys_port' type-id='5a51d7c0' id='d8a3020b'/>
    <typedef-decl name='anys_status' type-id='3ff5601b' id='a39787f2'/>
    <typedef-decl name='anys_stream' type-id='1ae09d77' id='63942470'/>
    <typedef-decl name='anys_stream_options' type-id='49205006' id='bae12dcd'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='uint8_t' type-id='c51d6389' id='b96825af'/>
    <array-type-def dimensions='1' type-id='8f92235e' size-in-bits='96' id='6f7eb9e8'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='b96825af' size-in-bits='128' id='fa9986a5'>
      <subrange length='16' type-id='f0981eeb' id='848d0938'/>
    </array-type-def>
    <union-decl name='__anonymous_union__' size-in-bits='64' is-anonymous='yes' visibility='default' id='ac5ab595'>
      <data-member access='public'>
        <var-decl name='pointer' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='function' type-id='953b12f8' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='number' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </union-decl>
    <type-decl name='unnamed-enum-underlying-type-64' is-anonymous='yes' size-in-bits='64' alignment-in-bits='64' id='94b8df49'/>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='e2cdc24a' size-in-bits='64' id='fc15755d'/>
    <pointer-type-def type-id='76246938' size-in-bits='64' id='e5e2b475'/>
    <pointer-type-def type-id='20290b5f' size-in-bits='64' id='ad47f253'/>
    <pointer-type-def type-id='e5e2b475' size-in-bits='64' id='42e1f18d'/>
    <pointer-type-def type-id='9dd113bc' size-in-bits='64' id='598ab2dd'/>
    <pointer-type-def type-id='eced20cf' size-in-bits='64' id='bb52338e'/>
    <pointer-type-def type-id='d02f2365' size-in-bits='64' id='cfffa6f2'/>
    <pointer-type-def type-id='788cc923' size-in-bits='64' id='d271313a'/>
    <pointer-type-def type-id='05ca38ee' size-in-bits='64' id='c2a290a7'/>
    <pointer-type-def type-id='9be77880' size-in-bits='64' id='452aa67d'/>
    <pointer-type-def type-id='a5d77536' size-in-bits='64' id='e2455671'/>
    <pointer-type-def type-id='4699953a' size-in-bits='64' id='ac92448d'/>
    <pointer-type-def type-id='6f31f349' size-in-bits='64' id='5719151d'/>
    <pointer-type-def type-id='4d0e1a59' size-in-bits='64' id='d0761a85'/>
    <pointer-type-def type-id='ac92448d' size-in-bits='64' id='514212e5'/>
    <pointer-type-def type-id='8bf5af16' size-in-bits='64' id='6bf07193'/>
    <pointer-type-def type-id='a9318058' size-in-bits='64' id='4658edf5'/>
    <pointer-type-def type-id='b3f6a990' size-in-bits='64' id='4dbf0afa'/>
    <qualified-type-def type-id='4658edf5' const='yes' id='490bd96a'/>
    <pointer-type-def type-id='490bd96a' size-in-bits='64' id='3da6ffc0'/>
    <pointer-type-def type-id='4658edf5' size-in-bits='64' id='9cfe760d'/>
    <pointer-type-def type-id='56e894b8' size-in-bits='64' id='883a6dc1'/>
    <pointer-type-def type-id='2cef5f17' size-in-bits='64' id='f83c51e4'/>
    <pointer-type-def type-id='4b920a7e' size-in-bits='64' id='e42a8744'/>
    <pointer-type-def type-id='023ea3e3' size-in-bits='64' id='e42a8745'/>
    <pointer-type-def type-id='412047d5' size-in-bits='64' id='532e0f04'/>
    <pointer-type-def type-id='532e0f04' size-in-bits='64' id='1f81e56a'/>
    <pointer-type-def type-id='fd4c22e3' size-in-bits='64' id='7318fa1e'/>
    <pointer-type-def type-id='69c4195d' size-in-bits='64' id='019ad5b6'/>
    <pointer-type-def type-id='8c7c86e8' size-in-bits='64' id='db671863'/>
    <pointer-type-def type-id='f7935634' size-in-bits='64' id='a7a8f3ad'/>
    <pointer-type-def type-id='a7a8f3ad' size-in-bits='64' id='75f75d85'/>
    <pointer-type-def type-id='0001df18' size-in-bits='64' id='66502a13'/>
    <pointer-type-def type-id='66502a13' size-in-bits='64' id='493277bb'/>
    <pointer-type-def type-id='770a58ca' size-in-bits='64' id='540827e1'/>
    <pointer-type-def type-id='d8a3020b' size-in-bits='64' id='91ddb446'/>
    <pointer-type-def type-id='91ddb446' size-in-bits='64' id='0c030604'/>
    <pointer-type-def type-id='a39787f2' size-in-bits='64' id='f9226d99'/>
    <pointer-type-def type-id='63942470' size-in-bits='64' id='874901ef'/>
    <pointer-type-def type-id='5bae4e1c' size-in-bits='64' id='02e1a16e'/>
    <pointer-type-def type-id='874901ef' size-in-bits='64' id='bcedc91f'/>
    <pointer-type-def type-id='bae12dcd' size-in-bits='64' id='db02d11c'/>
    <pointer-type-def type-id='b9c9a5c0' size-in-bits='64' id='32246342'/>
    <pointer-type-def type-id='9b3b543e' size-in-bits='64' id='0bec2760'/>
    <pointer-type-def type-id='c894953d' size-in-bits='64' id='d8e6b335'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <pointer-type-def type-id='26a90f95' size-in-bits='64' id='9b23c9ad'/>
    <qualified-type-def type-id='e2cdc24a' const='yes' id='a2321b3a'/>
    <pointer-type-def type-id='a2321b3a' size-in-bits='64' id='64e09a30'/>
    <qualified-type-def type-id='76246938' const='yes' id='25210668'/>
    <pointer-type-def type-id='25210668' size-in-bits='64' id='b4fcd9e6'/>
    <qualified-type-def type-id='eced20cf' const='yes' id='21bd81bf'/>
    <pointer-type-def type-id='21bd81bf' size-in-bits='64' id='b252fd8f'/>
    <qualified-type-def type-id='788cc923' const='yes' id='a7c00053'/>
    <pointer-type-def type-id='a7c00053' size-in-bits='64' id='8c40be7b'/>
    <pointer-type-def type-id='40c92322' size-in-bits='64' id='c849704c'/>
    <qualified-type-def type-id='9be77880' const='yes' id='f1a79e50'/>
    <pointer-type-def type-id='f1a79e50' size-in-bits='64' id='e4de7a0e'/>
    <qualified-type-def type-id='4699953a' const='yes' id='3f91a8ea'/>
    <pointer-type-def type-id='3f91a8ea' size-in-bits='64' id='d24ca640'/>
    <qualified-type-def type-id='a9318058' const='yes' id='91ff9888'/>
    <pointer-type-def type-id='91ff9888' size-in-bits='64' id='775d4706'/>
    <qualified-type-def type-id='56e894b8' const='yes' id='f730a408'/>
    <pointer-type-def type-id='f730a408' size-in-bits='64' id='43926186'/>
    <qualified-type-def type-id='c65d34ae' const='yes' id='f65caf27'/>
    <qualified-type-def type-id='2cef5f17' const='yes' id='f65caf28'/>
    <pointer-type-def type-id='f65caf27' size-in-bits='64' id='e0e79177'/>
    <pointer-type-def type-id='f65caf28' size-in-bits='64' id='e0e79178'/>
    <qualified-type-def type-id='169f6278' const='yes' id='0311cb13'/>
    <qualified-type-def type-id='fd4c22e3' const='yes' id='0311cb14'/>
    <pointer-type-def type-id='0311cb13' size-in-bits='64' id='0e02eabb'/>
    <pointer-type-def type-id='0311cb14' size-in-bits='64' id='0e02eabc'/>
    <qualified-type-def type-id='69c4195d' const='yes' id='7cef31ed'/>
    <pointer-type-def type-id='7cef31ed' size-in-bits='64' id='738b5c45'/>
    <qualified-type-def type-id='8c7c86e8' const='yes' id='33fe4b38'/>
    <pointer-type-def type-id='33fe4b38' size-in-bits='64' id='eb502d56'/>
    <qualified-type-def type-id='eb502d56' const='yes' id='996bc6c9'/>
    <pointer-type-def type-id='996bc6c9' size-in-bits='64' id='67aa1759'/>
    <qualified-type-def type-id='f7935634' const='yes' id='edc7c764'/>
    <pointer-type-def type-id='edc7c764' size-in-bits='64' id='9f7ebfca'/>
    <qualified-type-def type-id='770a58ca' const='yes' id='a8194bda'/>
    <pointer-type-def type-id='a8194bda' size-in-bits='64' id='8fd28ad0'/>
    <qualified-type-def type-id='d8a3020b' const='yes' id='7436fe7b'/>
    <pointer-type-def type-id='7436fe7b' size-in-bits='64' id='43925983'/>
    <qualified-type-def type-id='63942470' const='yes' id='5bee5820'/>
    <pointer-type-def type-id='5bee5820' size-in-bits='64' id='c23497be'/>
    <qualified-type-def type-id='bae12dcd' const='yes' id='3c68db7d'/>
    <pointer-type-def type-id='3c68db7d' size-in-bits='64' id='701149f5'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='403dbc71' size-in-bits='64' id='e5f872ed'/>
    <pointer-type-def type-id='0e7e7f92' size-in-bits='64' id='716897fc'/>
    <pointer-type-def type-id='b018e7a6' size-in-bits='64' id='bd065d08'/>
    <pointer-type-def type-id='e8cb49cc' size-in-bits='64' id='8765f52e'/>
    <pointer-type-def type-id='cacf0f16' size-in-bits='64' id='36b5e028'/>
    <pointer-type-def type-id='47e1f19f' size-in-bits='64' id='8f576f9b'/>
    <pointer-type-def type-id='47e1f1a0' size-in-bits='64' id='8f576f9c'/>
    <qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
    <pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261'/>
    <qualified-type-def type-id='b59d7dce' const='yes' id='d0fa5dde'/>
    <pointer-type-def type-id='d0fa5dde' size-in-bits='64' id='ee21e71c'/>
    <pointer-type-def type-id='b6c7f25f' size-in-bits='64' id='732c13c3'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='3ff5601b' size-in-bits='64' id='4aafb922'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='276427e1' size-in-bits='64' id='1db260e5'/>
    <pointer-type-def type-id='f0b47393' size-in-bits='64' id='75d60bd7'/>
    <pointer-type-def type-id='a2e59bd7' size-in-bits='64' id='1a7329d3'/>
    <pointer-type-def type-id='3d15c627' size-in-bits='64' id='76ef5f3b'/>
    <pointer-type-def type-id='8b252125' size-in-bits='64' id='565668d1'/>
    <pointer-type-def type-id='4905c9e9' size-in-bits='64' id='c3807245'/>
    <pointer-type-def type-id='038873c1' size-in-bits='64' id='04a62bcd'/>
    <pointer-type-def type-id='e0dc2431' size-in-bits='64' id='7c4eec1d'/>
    <pointer-type-def type-id='3c5432e0' size-in-bits='64' id='3614ff5a'/>
    <pointer-type-def type-id='6bad7f1d' size-in-bits='64' id='0bd863f9'/>
    <pointer-type-def type-id='1c11accb' size-in-bits='64' id='bc88219f'/>
    <pointer-type-def type-id='86f2420b' size-in-bits='64' id='18a96437'/>
    <pointer-type-def type-id='040c28f5' size-in-bits='64' id='45122ec9'/>
    <pointer-type-def type-id='1c11accc' size-in-bits='64' id='bc8821a0'/>
    <pointer-type-def type-id='a8de45eb' size-in-bits='64' id='53231bf7'/>
    <pointer-type-def type-id='b8fe7991' size-in-bits='64' id='0ff317cd'/>
    <pointer-type-def type-id='b8beccf7' size-in-bits='64' id='9521f633'/>
    <pointer-type-def type-id='1d522cc5' size-in-bits='64' id='d9fdd7c1'/>
    <pointer-type-def type-id='c8e4e273' size-in-bits='64' id='9d40986f'/>
    <pointer-type-def type-id='e529edef' size-in-bits='64' id='d82aad63'/>
    <pointer-type-def type-id='10e5da29' size-in-bits='64' id='8ade4a95'/>
    <pointer-type-def type-id='98f047df' size-in-bits='64' id='f13585a3'/>
    <pointer-type-def type-id='fd562c25' size-in-bits='64' id='93c80711'/>
    <pointer-type-def type-id='51d5f99b' size-in-bits='64' id='09f80e37'/>
    <pointer-type-def type-id='8ebd657e' size-in-bits='64' id='149e3b50'/>
    <pointer-type-def type-id='e9fe14a4' size-in-bits='64' id='3ec81d36'/>
    <pointer-type-def type-id='32f5cffb' size-in-bits='64' id='52addd57'/>
    <pointer-type-def type-id='8a0728ba' size-in-bits='64' id='11612f54'/>
    <pointer-type-def type-id='8543e6d5' size-in-bits='64' id='880d0531'/>
    <pointer-type-def type-id='700bd484' size-in-bits='64' id='4fc2e2ee'/>
    <pointer-type-def type-id='04fd4301' size-in-bits='64' id='eb676f8d'/>
    <pointer-type-def type-id='e351de6f' size-in-bits='64' id='3bcf4dc3'/>
    <pointer-type-def type-id='a8cac9ad' size-in-bits='64' id='1f36d581'/>
    <pointer-type-def type-id='4c44f49f' size-in-bits='64' id='a879947b'/>
    <pointer-type-def type-id='be8f6c81' size-in-bits='64' id='fcb46ed5'/>
    <pointer-type-def type-id='725e8fc8' size-in-bits='64' id='56f40bda'/>
    <pointer-type-def type-id='93ae822b' size-in-bits='64' id='5282b607'/>
    <pointer-type-def type-id='e40b9e9d' size-in-bits='64' id='39af6891'/>
    <pointer-type-def type-id='4efe4600' size-in-bits='64' id='6286a60a'/>
    <pointer-type-def type-id='ae64293c' size-in-bits='64' id='094073ae'/>
    <pointer-type-def type-id='fc30c002' size-in-bits='64' id='b2c3fd5c'/>
    <pointer-type-def type-id='799150df' size-in-bits='64' id='af0476eb'/>
    <pointer-type-def type-id='adae6ee9' size-in-bits='64' id='e1cf696d'/>
    <pointer-type-def type-id='4da5fdc6' size-in-bits='64' id='6792cfe0'/>
    <pointer-type-def type-id='1c12bbf9' size-in-bits='64' id='23ae5615'/>
    <pointer-type-def type-id='b1422305' size-in-bits='64' id='17e05ad1'/>
    <pointer-type-def type-id='9206239a' size-in-bits='64' id='21d78dfc'/>
    <pointer-type-def type-id='9b856cf8' size-in-bits='64' id='d160e61a'/>
    <pointer-type-def type-id='c899b0fe' size-in-bits='64' id='b456dc20'/>
    <pointer-type-def type-id='84e7518d' size-in-bits='64' id='91b72119'/>
    <pointer-type-def type-id='d334438b' size-in-bits='64' id='49f9f797'/>
    <pointer-type-def type-id='7e06855b' size-in-bits='64' id='0c5e74e7'/>
    <pointer-type-def type-id='be462b45' size-in-bits='64' id='4b1746c9'/>
    <pointer-type-def type-id='31adf92d' size-in-bits='64' id='ba16f2f9'/>
    <pointer-type-def type-id='28a0b937' size-in-bits='64' id='c805d993'/>
    <pointer-type-def type-id='f750a879' size-in-bits='64' id='1f58da5d'/>
    <pointer-type-def type-id='a1e1ec8e' size-in-bits='64' id='4f6700e8'/>
    <pointer-type-def type-id='4cabdb33' size-in-bits='64' id='3209fe8f'/>
    <pointer-type-def type-id='5113b296' size-in-bits='64' id='70487b28'/>
    <pointer-type-def type-id='639cb162' size-in-bits='64' id='0931c17c'/>
    <pointer-type-def type-id='f568fda9' size-in-bits='64' id='bc788add'/>
    <pointer-type-def type-id='d6f85ba3' size-in-bits='64' id='190daf3f'/>
    <pointer-type-def type-id='c70fa2e8' size-in-bits='64' id='2e711a2a'/>
    <pointer-type-def type-id='82fed0fb' size-in-bits='64' id='4a31db87'/>
    <pointer-type-def type-id='42200033' size-in-bits='64' id='882063a7'/>
    <pointer-type-def type-id='de5ab175' size-in-bits='64' id='9cfad9b1'/>
    <pointer-type-def type-id='db7d07ef' size-in-bits='64' id='f02a5e83'/>
    <pointer-type-def type-id='1358846b' size-in-bits='64' id='018e9e6f'/>
    <pointer-type-def type-id='7876aa71' size-in-bits='64' id='e5a07005'/>
    <pointer-type-def type-id='9efbfb11' size-in-bits='64' id='b9b212f5'/>
    <pointer-type-def type-id='b9b212f5' size-in-bits='64' id='3253b50d'/>
    <pointer-type-def type-id='72094559' size-in-bits='64' id='b1fa188d'/>
    <pointer-type-def type-id='8eaca964' size-in-bits='64' id='6c7db5fe'/>
    <pointer-type-def type-id='adce9db7' size-in-bits='64' id='062dc21b'/>
    <pointer-type-def type-id='092e79c7' size-in-bits='64' id='3cea6a1b'/>
    <pointer-type-def type-id='7a2c5609' size-in-bits='64' id='0b918975'/>
    <pointer-type-def type-id='a13a2997' size-in-bits='64' id='e874ce6b'/>
    <pointer-type-def type-id='96ee24a5' size-in-bits='64' id='585e1de9'/>
    <pointer-type-def type-id='a4dc031f' size-in-bits='64' id='1938e4f3'/>
    <pointer-type-def type-id='7c794839' size-in-bits='64' id='3f8118dd'/>
    <pointer-type-def type-id='a65ea935' size-in-bits='64' id='82f74c99'/>
    <pointer-type-def type-id='82fcb1cf' size-in-bits='64' id='17be6503'/>
    <pointer-type-def type-id='32788725' size-in-bits='64' id='d4ffc239'/>
    <pointer-type-def type-id='7433bd83' size-in-bits='64' id='4ce90fdf'/>
    <pointer-type-def type-id='ca4f66ef' size-in-bits='64' id='40a3f6a3'/>
    <pointer-type-def type-id='b7b9f075' size-in-bits='64' id='83d6c4d1'/>
    <pointer-type-def type-id='60bfa96b' size-in-bits='64' id='9aa9b18f'/>
    <pointer-type-def type-id='add6e811' size-in-bits='64' id='84812415'/>
    <pointer-type-def type-id='61480ae3' size-in-bits='64' id='8f1e1c27'/>
    <pointer-type-def type-id='6d8f2f7b' size-in-bits='64' id='dbadf3ff'/>
    <pointer-type-def type-id='30fb4026' size-in-bits='64' id='36775ab0'/>
    <pointer-type-def type-id='85c083a5' size-in-bits='64' id='e8fed509'/>
    <pointer-type-def type-id='08bcadef' size-in-bits='64' id='b7a6df43'/>
    <pointer-type-def type-id='e4b33ffd' size-in-bits='64' id='4d12b671'/>
    <pointer-type-def type-id='d5314f97' size-in-bits='64' id='47b091e3'/>
    <pointer-type-def type-id='daa5177c' size-in-bits='64' id='3cd93ff6'/>
    <pointer-type-def type-id='ae2eaa42' size-in-bits='64' id='0838a534'/>
    <pointer-type-def type-id='656f97e9' size-in-bits='64' id='90d1196d'/>
    <pointer-type-def type-id='0c0b703f' size-in-bits='64' id='e7ac6dd3'/>
    <pointer-type-def type-id='0c0b7040' size-in-bits='64' id='e7ac6dd4'/>
    <pointer-type-def type-id='52c63d6b' size-in-bits='64' id='e5a449ff'/>
    <pointer-type-def type-id='8f92235e' size-in-bits='64' id='90421557'/>
    <pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae'/>
    <pointer-type-def type-id='ee076206' size-in-bits='64' id='953b12f8'/>
    <pointer-type-def type-id='44a657a2' size-in-bits='64' id='aa3cda1c'/>
    <pointer-type-def type-id='a28e3661' size-in-bits='64' id='6bd3cb95'/>
    <pointer-type-def type-id='6afbf516' size-in-bits='64' id='3cd82900'/>
    <pointer-type-def type-id='aca55f67' size-in-bits='64' id='159d8e0b'/>
    <pointer-type-def type-id='c6be4a0c' size-in-bits='64' id='d9d3809e'/>
    <pointer-type-def type-id='8c144884' size-in-bits='64' id='d84e8456'/>
    <pointer-type-def type-id='3f9c60bd' size-in-bits='64' id='e9fe1a51'/>
    <pointer-type-def type-id='07ecae3d' size-in-bits='64' id='edb7dc61'/>
    <pointer-type-def type-id='c1ad461c' size-in-bits='64' id='d0f54226'/>
    <pointer-type-def type-id='7b5ced03' size-in-bits='64' id='f1eb0faf'/>
    <pointer-type-def type-id='c039af2e' size-in-bits='64' id='debb4ee8'/>
    <pointer-type-def type-id='65c9a2a8' size-in-bits='64' id='1f6ac5aa'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='ec2c86d6' size-in-bits='64' id='874ce7f8'/>
    <qualified-type-def type-id='eaa32e2f' const='yes' id='83be723c'/>
    <pointer-type-def type-id='83be723c' size-in-bits='64' id='7acd98a2'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <class-decl name='anys_backend' is-struct='yes' visibility='default' is-declaration-only='yes' id='5f3fb615'/>
    <class-decl name='anys_device' is-struct='yes' visibility='default' is-declaration-only='yes' id='dffe49ad'/>
    <class-decl name='anys_event' is-struct='yes' visibility='default' is-declaration-only='yes' id='415736a5'/>
    <class-decl name='anys_kernel' is-struct='yes' visibility='default' is-declaration-only='yes' id='b2f6c95e'/>
    <class-decl name='anys_module' is-struct='yes' visibility='default' is-declaration-only='yes' id='2d42f3c3'/>
    <class-decl name='anys_port' is-struct='yes' visibility='default' is-declaration-only='yes' id='5a51d7c0'/>
    <class-decl name='anys_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='1ae09d77'/>
    <type-decl name='void' id='48b5725f'/>
    <var-decl name='anys_action_' type-id='fc15755d' mangled-name='anys_action_' visibility='default' elf-symbol-id='anys_action_'/>
    <var-decl name='anys_action_name_' type-id='8f576f9b' mangled-name='anys_action_name_' visibility='default' elf-symbol-id='anys_action_name_'/>
    <var-decl name='anys_backend_' type-id='e5e2b475' mangled-name='anys_backend_' visibility='default' elf-symbol-id='anys_backend_'/>
    <var-decl name='anys_backend_at_' type-id='4a31db87' mangled-name='anys_backend_at_' visibility='default' elf-symbol-id='anys_backend_at_'/>
    <var-decl name='anys_backend_count_' type-id='0838a534' mangled-name='anys_backend_count_' visibility='default' elf-symbol-id='anys_backend_count_'/>
    <var-decl name='anys_backend_device_' type-id='75d60bd7' mangled-name='anys_backend_device_' visibility='default' elf-symbol-id='anys_backend_device_'/>
    <var-decl name='anys_backend_device_count_' type-id='1a7329d3' mangled-name='anys_backend_device_count_' visibility='default' elf-symbol-id='anys_backend_device_count_'/>
    <var-decl name='anys_backend_driver_' type-id='716897fc' mangled-name='anys_backend_driver_' visibility='default' elf-symbol-id='anys_backend_driver_'/>
    <var-decl name='anys_backend_driver_info_' type-id='598ab2dd' mangled-name='anys_backend_driver_info_' visibility='default' elf-symbol-id='anys_backend_driver_info_'/>
    <var-decl name='anys_backend_entry_' type-id='c849704c' mangled-name='anys_backend_entry_' visibility='default' elf-symbol-id='anys_backend_entry_'/>
    <var-decl name='anys_backend_host_' type-id='bb52338e' mangled-name='anys_backend_host_' visibility='default' elf-symbol-id='anys_backend_host_'/>
    <var-decl name='anys_backend_kernel_info_' type-id='cfffa6f2' mangled-name='anys_backend_kernel_info_' visibility='default' elf-symbol-id='anys_backend_kernel_info_'/>
    <var-decl name='anys_backend_name_' type-id='716897fc' mangled-name='anys_backend_name_' visibility='default' elf-symbol-id='anys_backend_name_'/>
    <var-decl name='anys_backend_plugin_' type-id='716897fc' mangled-name='anys_backend_plugin_' visibility='default' elf-symbol-id='anys_backend_plugin_'/>
    <var-decl name='anys_backend_vtable_' type-id='d271313a' mangled-name='anys_backend_vtable_' visibility='default' elf-symbol-id='anys_backend_vtable_'/>
    <var-decl name='anys_backend_wrapped_' type-id='c2a290a7' mangled-name='anys_backend_wrapped_' visibility='default' elf-symbol-id='anys_backend_wrapped_'/>
    <var-decl name='anys_capability_name_' type-id='8f576f9c' mangled-name='anys_capability_name_' visibility='default' elf-symbol-id='anys_capability_name_'/>
    <var-decl name='anys_cpu_block_' type-id='452aa67d' mangled-name='anys_cpu_block_' visibility='default' elf-symbol-id='anys_cpu_block_'/>
    <var-decl name='anys_cpu_kernel_' type-id='e2455671' mangled-name='anys_cpu_kernel_' visibility='default' elf-symbol-id='anys_cpu_kernel_'/>
    <var-decl name='anys_device_' type-id='ac92448d' mangled-name='anys_device_' visibility='default' elf-symbol-id='anys_device_'/>
    <var-decl name='anys_device_backend_' type-id='ad47f253' mangled-name='anys_device_backend_' visibility='default' elf-symbol-id='anys_device_backend_'/>
    <var-decl name='anys_device_describe_' type-id='c3807245' mangled-name='anys_device_describe_' visibility='default' elf-symbol-id='anys_device_describe_'/>
    <var-decl name='anys_device_get_' type-id='0931c17c' mangled-name='anys_device_get_' visibility='default' elf-symbol-id='anys_device_get_'/>
    <var-decl name='anys_device_index_' type-id='90d1196d' mangled-name='anys_device_index_' visibility='default' elf-symbol-id='anys_device_index_'/>
    <var-decl name='anys_device_make_current_' type-id='565668d1' mangled-name='anys_device_make_current_' visibility='default' elf-symbol-id='anys_device_make_current_'/>
    <var-decl name='anys_device_name_' type-id='bd065d08' mangled-name='anys_device_name_' visibility='default' elf-symbol-id='anys_device_name_'/>
    <var-decl name='anys_device_native_' type-id='45122ec9' mangled-name='anys_device_native_' visibility='default' elf-symbol-id='anys_device_native_'/>
    <var-decl name='anys_device_priorities_' type-id='0bd863f9' mangled-name='anys_device_priorities_' visibility='default' elf-symbol-id='anys_device_priorities_'/>
    <var-decl name='anys_device_properties_' type-id='6bf07193' mangled-name='anys_device_properties_' visibility='default' elf-symbol-id='anys_device_properties_'/>
    <var-decl name='anys_device_synchronize_' type-id='565668d1' mangled-name='anys_device_synchronize_' visibility='default' elf-symbol-id='anys_device_synchronize_'/>
    <var-decl name='anys_dump_unfinished_' type-id='1f58da5d' mangled-name='anys_dump_unfinished_' visibility='default' elf-symbol-id='anys_dump_unfinished_'/>
    <var-decl name='anys_event_' type-id='4658edf5' mangled-name='anys_event_' visibility='default' elf-symbol-id='anys_event_'/>
    <var-decl name='anys_event_create_' type-id='bc88219f' mangled-name='anys_event_create_' visibility='default' elf-symbol-id='anys_event_create_'/>
    <var-decl name='anys_event_create_manual_' type-id='bc8821a0' mangled-name='anys_event_create_manual_' visibility='default' elf-symbol-id='anys_event_create_manual_'/>
    <var-decl name='anys_event_device_' type-id='5719151d' mangled-name='anys_event_device_' visibility='default' elf-symbol-id='anys_event_device_'/>
    <var-decl name='anys_event_elapsed_time_' type-id='11612f54' mangled-name='anys_event_elapsed_time_' visibility='default' elf-symbol-id='anys_event_elapsed_time_'/>
    <var-decl name='anys_event_export_' type-id='fcb46ed5' mangled-name='anys_event_export_' visibility='default' elf-symbol-id='anys_event_export_'/>
    <var-decl name='anys_event_flags_' type-id='e7ac6dd3' mangled-name='anys_event_flags_' visibility='default' elf-symbol-id='anys_event_flags_'/>
    <var-decl name='anys_event_id_' type-id='e7ac6dd4' mangled-name='anys_event_id_' visibility='default' elf-symbol-id='anys_event_id_'/>
    <var-decl name='anys_event_import_' type-id='f13585a3' mangled-name='anys_event_import_' visibility='default' elf-symbol-id='anys_event_import_'/>
    <var-decl name='anys_event_ipc_handle_' type-id='a879947b' mangled-name='anys_event_ipc_handle_' visibility='default' elf-symbol-id='anys_event_ipc_handle_'/>
    <var-decl name='anys_event_ipc_open_' type-id='8ade4a95' mangled-name='anys_event_ipc_open_' visibility='default' elf-symbol-id='anys_event_ipc_open_'/>
    <var-decl name='anys_event_notify_' type-id='1f36d581' mangled-name='anys_event_notify_' visibility='default' elf-symbol-id='anys_event_notify_'/>
    <var-decl name='anys_event_notify_within_' type-id='3bcf4dc3' mangled-name='anys_event_notify_within_' visibility='default' elf-symbol-id='anys_event_notify_within_'/>
    <var-decl name='anys_event_query_' type-id='52addd57' mangled-name='anys_event_query_' visibility='default' elf-symbol-id='anys_event_query_'/>
    <var-decl name='anys_event_record_' type-id='880d0531' mangled-name='anys_event_record_' visibility='default' elf-symbol-id='anys_event_record_'/>
    <var-decl name='anys_event_release_' type-id='aa3cda1c' mangled-name='anys_event_release_' visibility='default' elf-symbol-id='anys_event_release_'/>
    <var-decl name='anys_event_retain_' type-id='4dbf0afa' mangled-name='anys_event_retain_' visibility='default' elf-symbol-id='anys_event_retain_'/>
    <var-decl name='anys_event_signal_' type-id='4fc2e2ee' mangled-name='anys_event_signal_' visibility='default' elf-symbol-id='anys_event_signal_'/>
    <var-decl name='anys_event_synchronize_' type-id='52addd57' mangled-name='anys_event_synchronize_' visibility='default' elf-symbol-id='anys_event_synchronize_'/>
    <var-decl name='anys_event_synchronize_for_' type-id='eb676f8d' mangled-name='anys_event_synchronize_for_' visibility='default' elf-symbol-id='anys_event_synchronize_for_'/>
    <var-decl name='anys_event_wait_all_' type-id='149e3b50' mangled-name='anys_event_wait_all_' visibility='default' elf-symbol-id='anys_event_wait_all_'/>
    <var-decl name='anys_event_wait_any_' type-id='3ec81d36' mangled-name='anys_event_wait_any_' visibility='default' elf-symbol-id='anys_event_wait_any_'/>
    <var-decl name='anys_fail_' type-id='190daf3f' mangled-name='anys_fail_' visibility='default' elf-symbol-id='anys_fail_'/>
    <var-decl name='anys_framework_' type-id='883a6dc1' mangled-name='anys_framework_' visibility='default' elf-symbol-id='anys_framework_'/>
    <var-decl name='anys_framework_register_' type-id='4f6700e8' mangled-name='anys_framework_register_' visibility='default' elf-symbol-id='anys_framework_register_'/>
    <var-decl name='anys_host_call_' type-id='f83c51e4' mangled-name='anys_host_call_' visibility='default' elf-symbol-id='anys_host_call_'/>
    <var-decl name='anys_job_' type-id='e42a8745' mangled-name='anys_job_' visibility='default' elf-symbol-id='anys_job_'/>
    <var-decl name='anys_kernel_' type-id='532e0f04' mangled-name='anys_kernel_' visibility='default' elf-symbol-id='anys_kernel_'/>
    <var-decl name='anys_last_error_' type-id='e5f872ed' mangled-name='anys_last_error_' visibility='default' elf-symbol-id='anys_last_error_'/>
    <var-decl name='anys_launch_' type-id='7318fa1e' mangled-name='anys_launch_' visibility='default' elf-symbol-id='anys_launch_'/>
    <var-decl name='anys_measure_' type-id='21d78dfc' mangled-name='anys_measure_' visibility='default' elf-symbol-id='anys_measure_'/>
    <var-decl name='anys_measure_compare_' type-id='17e05ad1' mangled-name='anys_measure_compare_' visibility='default' elf-symbol-id='anys_measure_compare_'/>
    <var-decl name='anys_measure_options_' type-id='019ad5b6' mangled-name='anys_measure_options_' visibility='default' elf-symbol-id='anys_measure_options_'/>
    <var-decl name='anys_measure_work_' type-id='db671863' mangled-name='anys_measure_work_' visibility='default' elf-symbol-id='anys_measure_work_'/>
    <var-decl name='anys_measurement_' type-id='a7a8f3ad' mangled-name='anys_measurement_' visibility='default' elf-symbol-id='anys_measurement_'/>
    <var-decl name='anys_measurement_quantile_' type-id='732c13c3' mangled-name='anys_measurement_quantile_' visibility='default' elf-symbol-id='anys_measurement_quantile_'/>
    <var-decl name='anys_measurement_release_' type-id='3cd82900' mangled-name='anys_measurement_release_' visibility='default' elf-symbol-id='anys_measurement_release_'/>
    <var-decl name='anys_memory_allocate_' type-id='18a96437' mangled-name='anys_memory_allocate_' visibility='default' elf-symbol-id='anys_memory_allocate_'/>
    <var-decl name='anys_memory_free_' type-id='0ff317cd' mangled-name='anys_memory_free_' visibility='default' elf-symbol-id='anys_memory_free_'/>
    <var-decl name='anys_memory_free_later_' type-id='0ff317cd' mangled-name='anys_memory_free_later_' visibility='default' elf-symbol-id='anys_memory_free_later_'/>
    <var-decl name='anys_memory_register_' type-id='9d40986f' mangled-name='anys_memory_register_' visibility='default' elf-symbol-id='anys_memory_register_'/>
    <var-decl name='anys_memory_unregister_' type-id='0ff317cd' mangled-name='anys_memory_unregister_' visibility='default' elf-symbol-id='anys_memory_unregister_'/>
    <var-decl name='anys_memory_usage_' type-id='53231bf7' mangled-name='anys_memory_usage_' visibility='default' elf-symbol-id='anys_memory_usage_'/>
    <var-decl name='anys_method_name_' type-id='8f576f9b' mangled-name='anys_method_name_' visibility='default' elf-symbol-id='anys_method_name_'/>
    <var-decl name='anys_module_' type-id='66502a13' mangled-name='anys_module_' visibility='default' elf-symbol-id='anys_module_'/>
    <var-decl name='anys_module_kernel_' type-id='39af6891' mangled-name='anys_module_kernel_' visibility='default' elf-symbol-id='anys_module_kernel_'/>
    <var-decl name='anys_module_load_' type-id='d82aad63' mangled-name='anys_module_load_' visibility='default' elf-symbol-id='anys_module_load_'/>
    <var-decl name='anys_module_load_file_' type-id='3614ff5a' mangled-name='anys_module_load_file_' visibility='default' elf-symbol-id='anys_module_load_file_'/>
    <var-decl name='anys_module_unload_' type-id='5282b607' mangled-name='anys_module_unload_' visibility='default' elf-symbol-id='anys_module_unload_'/>
    <var-decl name='anys_module_unload_later_' type-id='5282b607' mangled-name='anys_module_unload_later_' visibility='default' elf-symbol-id='anys_module_unload_later_'/>
    <var-decl name='anys_observer_' type-id='540827e1' mangled-name='anys_observer_' visibility='default' elf-symbol-id='anys_observer_'/>
    <var-decl name='anys_observer_attach_' type-id='3209fe8f' mangled-name='anys_observer_attach_' visibility='default' elf-symbol-id='anys_observer_attach_'/>
    <var-decl name='anys_observer_detach_' type-id='f02a5e83' mangled-name='anys_observer_detach_' visibility='default' elf-symbol-id='anys_observer_detach_'/>
    <var-decl name='anys_port_' type-id='91ddb446' mangled-name='anys_port_' visibility='default' elf-symbol-id='anys_port_'/>
    <var-decl name='anys_port_create_' type-id='6286a60a' mangled-name='anys_port_create_' visibility='default' elf-symbol-id='anys_port_create_'/>
    <var-decl name='anys_port_descriptor_' type-id='47b091e3' mangled-name='anys_port_descriptor_' visibility='default' elf-symbol-id='anys_port_descriptor_'/>
    <var-decl name='anys_port_release_' type-id='159d8e0b' mangled-name='anys_port_release_' visibility='default' elf-symbol-id='anys_port_release_'/>
    <var-decl name='anys_port_take_' type-id='b2c3fd5c' mangled-name='anys_port_take_' visibility='default' elf-symbol-id='anys_port_take_'/>
    <var-decl name='anys_port_watch_' type-id='094073ae' mangled-name='anys_port_watch_' visibility='default' elf-symbol-id='anys_port_watch_'/>
    <var-decl name='anys_status_' type-id='f9226d99' mangled-name='anys_status_' visibility='default' elf-symbol-id='anys_status_'/>
    <var-decl name='anys_status_name_' type-id='36b5e028' mangled-name='anys_status_name_' visibility='default' elf-symbol-id='anys_status_name_'/>
    <var-decl name='anys_stop_name_' type-id='8f576f9b' mangled-name='anys_stop_name_' visibility='default' elf-symbol-id='anys_stop_name_'/>
    <var-decl name='anys_stream_' type-id='874901ef' mangled-name='anys_stream_' visibility='default' elf-symbol-id='anys_stream_'/>
    <var-decl name='anys_stream_call_' type-id='b456dc20' mangled-name='anys_stream_call_' visibility='default' elf-symbol-id='anys_stream_call_'/>
    <var-decl name='anys_stream_clear_error_' type-id='af0476eb' mangled-name='anys_stream_clear_error_' visibility='default' elf-symbol-id='anys_stream_clear_error_'/>
    <var-decl name='anys_stream_copy_' type-id='ba16f2f9' mangled-name='anys_stream_copy_' visibility='default' elf-symbol-id='anys_stream_copy_'/>
    <var-decl name='anys_stream_create_' type-id='7c4eec1d' mangled-name='anys_stream_create_' visibility='default' elf-symbol-id='anys_stream_create_'/>
    <var-decl name='anys_stream_current_' type-id='04a62bcd' mangled-name='anys_stream_current_' visibility='default' elf-symbol-id='anys_stream_current_'/>
    <var-decl name='anys_stream_device_' type-id='d0761a85' mangled-name='anys_stream_device_' visibility='default' elf-symbol-id='anys_stream_device_'/>
    <var-decl name='anys_stream_enter_' type-id='af0476eb' mangled-name='anys_stream_enter_' visibility='default' elf-symbol-id='anys_stream_enter_'/>
    <var-decl name='anys_stream_fill_' type-id='c805d993' mangled-name='anys_stream_fill_' visibility='default' elf-symbol-id='anys_stream_fill_'/>
    <var-decl name='anys_stream_id_' type-id='e5a449ff' mangled-name='anys_stream_id_' visibility='default' elf-symbol-id='anys_stream_id_'/>
    <var-decl name='anys_stream_is_capturing_' type-id='49f9f797' mangled-name='anys_stream_is_capturing_' visibility='default' elf-symbol-id='anys_stream_is_capturing_'/>
    <var-decl name='anys_stream_label_' type-id='8765f52e' mangled-name='anys_stream_label_' visibility='default' elf-symbol-id='anys_stream_label_'/>
    <var-decl name='anys_stream_launch_' type-id='6792cfe0' mangled-name='anys_stream_launch_' visibility='default' elf-symbol-id='anys_stream_launch_'/>
    <var-decl name='anys_stream_leave_' type-id='af0476eb' mangled-name='anys_stream_leave_' visibility='default' elf-symbol-id='anys_stream_leave_'/>
    <var-decl name='anys_stream_native_' type-id='4b1746c9' mangled-name='anys_stream_native_' visibility='default' elf-symbol-id='anys_stream_native_'/>
    <var-decl name='anys_stream_options_' type-id='db02d11c' mangled-name='anys_stream_options_' visibility='default' elf-symbol-id='anys_stream_options_'/>
    <var-decl name='anys_stream_priority_' type-id='3cd93ff6' mangled-name='anys_stream_priority_' visibility='default' elf-symbol-id='anys_stream_priority_'/>
    <var-decl name='anys_stream_query_' type-id='af0476eb' mangled-name='anys_stream_query_' visibility='default' elf-symbol-id='anys_stream_query_'/>
    <var-decl name='anys_stream_range_begin_' type-id='d160e61a' mangled-name='anys_stream_range_begin_' visibility='default' elf-symbol-id='anys_stream_range_begin_'/>
    <var-decl name='anys_stream_range_end_' type-id='af0476eb' mangled-name='anys_stream_range_end_' visibility='default' elf-symbol-id='anys_stream_range_end_'/>
    <var-decl name='anys_stream_release_' type-id='d9d3809e' mangled-name='anys_stream_release_' visibility='default' elf-symbol-id='anys_stream_release_'/>
    <var-decl name='anys_stream_retain_' type-id='02e1a16e' mangled-name='anys_stream_retain_' visibility='default' elf-symbol-id='anys_stream_retain_'/>
    <var-decl name='anys_stream_set_current_' type-id='af0476eb' mangled-name='anys_stream_set_current_' visibility='default' elf-symbol-id='anys_stream_set_current_'/>
    <var-decl name='anys_stream_synchronize_' type-id='af0476eb' mangled-name='anys_stream_synchronize_' visibility='default' elf-symbol-id='anys_stream_synchronize_'/>
    <var-decl name='anys_stream_synchronize_for_' type-id='91b72119' mangled-name='anys_stream_synchronize_for_' visibility='default' elf-symbol-id='anys_stream_synchronize_for_'/>
    <var-decl name='anys_stream_wait_event_' type-id='e1cf696d' mangled-name='anys_stream_wait_event_' visibility='default' elf-symbol-id='anys_stream_wait_event_'/>
    <var-decl name='anys_stream_wait_stream_' type-id='23ae5615' mangled-name='anys_stream_wait_stream_' visibility='default' elf-symbol-id='anys_stream_wait_stream_'/>
    <var-decl name='anys_stream_wrap_' type-id='d9fdd7c1' mangled-name='anys_stream_wrap_' visibility='default' elf-symbol-id='anys_stream_wrap_'/>
    <var-decl name='anys_thread_interrupt_check_' type-id='bc788add' mangled-name='anys_thread_interrupt_check_' visibility='default' elf-symbol-id='anys_thread_interrupt_check_'/>
    <var-decl name='anys_thread_set_interrupt_check_' type-id='d0f54226' mangled-name='anys_thread_set_interrupt_check_' visibility='default' elf-symbol-id='anys_thread_set_interrupt_check_'/>
    <var-decl name='anys_trace_flush_' type-id='1db260e5' mangled-name='anys_trace_flush_' visibility='default' elf-symbol-id='anys_trace_flush_'/>
    <var-decl name='anys_trace_start_' type-id='70487b28' mangled-name='anys_trace_start_' visibility='default' elf-symbol-id='anys_trace_start_'/>
    <var-decl name='anys_trace_stop_' type-id='1db260e5' mangled-name='anys_trace_stop_' visibility='default' elf-symbol-id='anys_trace_stop_'/>
    <var-decl name='anys_version_' type-id='e5f872ed' mangled-name='anys_version_' visibility='default' elf-symbol-id='anys_version_'/>
    <var-decl name='constants' type-id='71b97ec5' mangled-name='constants' visibility='default' elf-symbol-id='constants'/>
    <function-type size-in-bits='64' id='20290b5f'>
      <parameter type-id='d24ca640'/>
      <return type-id='e5e2b475'/>
    </function-type>
    <function-type size-in-bits='64' id='6f31f349'>
      <parameter type-id='775d4706'/>
      <return type-id='ac92448d'/>
    </function-type>
    <function-type size-in-bits='64' id='4d0e1a59'>
      <parameter type-id='c23497be'/>
      <return type-id='ac92448d'/>
    </function-type>
    <function-type size-in-bits='64' id='b3f6a990'>
      <parameter type-id='4658edf5'/>
      <return type-id='4658edf5'/>
    </function-type>
    <function-type size-in-bits='64' id='5bae4e1c'>
      <parameter type-id='874901ef'/>
      <return type-id='874901ef'/>
    </function-type>
    <function-type size-in-bits='64' id='b9c9a5c0'>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='9b3b543e'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='40c92322'>
      <parameter type-id='8f92235e'/>
      <parameter type-id='b252fd8f'/>
      <return type-id='8c40be7b'/>
    </function-type>
    <function-type size-in-bits='64' id='403dbc71'>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='0e7e7f92'>
      <parameter type-id='b4fcd9e6'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='b018e7a6'>
      <parameter type-id='d24ca640'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='e8cb49cc'>
      <parameter type-id='c23497be'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='cacf0f16'>
      <parameter type-id='a39787f2'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='47e1f19f'>
      <parameter type-id='8f92235e'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='47e1f1a0'>
      <parameter type-id='9c313c2d'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='b6c7f25f'>
      <parameter type-id='9f7ebfca'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='a0eb0f08'/>
    </function-type>
    <function-type size-in-bits='64' id='276427e1'>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='a2e59bd7'>
      <parameter type-id='e5e2b475'/>
      <parameter type-id='90421557'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='f0b47393'>
      <parameter type-id='e5e2b475'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='514212e5'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='3d15c627'>
      <parameter type-id='598ab2dd'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='8b252125'>
      <parameter type-id='ac92448d'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='4905c9e9'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='6bf07193'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='038873c1'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='bcedc91f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='e0dc2431'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='701149f5'/>
      <parameter type-id='bcedc91f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='3c5432e0'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='493277bb'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='6bad7f1d'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='4aafb922'/>
      <parameter type-id='4aafb922'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='a8de45eb'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='5d6479ae'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='1c11accb'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9cfe760d'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='1c11accc'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9cfe760d'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='86f2420b'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='63e171df'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='040c28f5'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='63e171df'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='b8fe7991'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='b8beccf7'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='1d522cc5'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='bcedc91f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='c8e4e273'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='98f047df'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9cfe760d'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='e529edef'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='493277bb'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='10e5da29'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9cfe760d'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='fd562c25'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='51d5f99b'>
      <parameter type-id='ac92448d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='8ebd657e'>
      <parameter type-id='3da6ffc0'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='e9fe14a4'>
      <parameter type-id='3da6ffc0'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='f9226d99'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='32f5cffb'>
      <parameter type-id='4658edf5'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='8a0728ba'>
      <parameter type-id='4658edf5'/>
      <parameter type-id='4658edf5'/>
      <parameter type-id='7408d286'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='8543e6d5'>
      <parameter type-id='4658edf5'/>
      <parameter type-id='874901ef'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='700bd484'>
      <parameter type-id='4658edf5'/>
      <parameter type-id='a39787f2'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='04fd4301'>
      <parameter type-id='4658edf5'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='e351de6f'>
      <parameter type-id='4658edf5'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='f1eb0faf'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='a8cac9ad'>
      <parameter type-id='4658edf5'/>
      <parameter type-id='f1eb0faf'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='4c44f49f'>
      <parameter type-id='4658edf5'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='be8f6c81'>
      <parameter type-id='4658edf5'/>
      <parameter type-id='63e171df'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='725e8fc8'>
      <parameter type-id='e42a8745'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='93ae822b'>
      <parameter type-id='66502a13'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='e40b9e9d'>
      <parameter type-id='66502a13'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1f81e56a'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='4efe4600'>
      <parameter type-id='0c030604'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='ae64293c'>
      <parameter type-id='91ddb446'/>
      <parameter type-id='4658edf5'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='fc30c002'>
      <parameter type-id='91ddb446'/>
      <parameter type-id='f9226d99'/>
      <parameter type-id='63e171df'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='799150df'>
      <parameter type-id='874901ef'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='adae6ee9'>
      <parameter type-id='874901ef'/>
      <parameter type-id='4658edf5'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='4da5fdc6'>
      <parameter type-id='874901ef'/>
      <parameter type-id='532e0f04'/>
      <parameter type-id='0e02eabc'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='1c12bbf9'>
      <parameter type-id='874901ef'/>
      <parameter type-id='874901ef'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='b1422305'>
      <parameter type-id='874901ef'/>
      <parameter type-id='67aa1759'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='738b5c45'/>
      <parameter type-id='75f75d85'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='9206239a'>
      <parameter type-id='874901ef'/>
      <parameter type-id='eb502d56'/>
      <parameter type-id='738b5c45'/>
      <parameter type-id='75f75d85'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='9b856cf8'>
      <parameter type-id='874901ef'/>
      <parameter type-id='80f4b756'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='c899b0fe'>
      <parameter type-id='874901ef'/>
      <parameter type-id='2e711a2a'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='d334438b'>
      <parameter type-id='874901ef'/>
      <parameter type-id='90421557'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='84e7518d'>
      <parameter type-id='874901ef'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='7e06855b'>
      <parameter type-id='874901ef'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='be462b45'>
      <parameter type-id='874901ef'/>
      <parameter type-id='63e171df'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='31adf92d'>
      <parameter type-id='874901ef'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='28a0b937'>
      <parameter type-id='874901ef'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='f750a879'>
      <parameter type-id='9b23c9ad'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='a1e1ec8e'>
      <parameter type-id='43926186'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='4cabdb33'>
      <parameter type-id='8fd28ad0'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='d5314f97'>
      <parameter type-id='43925983'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='daa5177c'>
      <parameter type-id='c23497be'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='5113b296'>
      <parameter type-id='80f4b756'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='639cb162'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='514212e5'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='f568fda9'>
      <parameter type-id='3253b50d'/>
      <parameter type-id='63e171df'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='d6f85ba3'>
      <parameter type-id='a39787f2'/>
      <parameter type-id='80f4b756'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='c70fa2e8'>
      <parameter type-id='a39787f2'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='7876aa71'>
      <parameter type-id='90421557'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='db7d07ef'>
      <parameter type-id='9c313c2d'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='82fed0fb'>
      <parameter type-id='8f92235e'/>
      <parameter type-id='42e1f18d'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='42200033'>
      <parameter type-id='8f92235e'/>
      <parameter type-id='6bf07193'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='1358846b'>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='de5ab175'>
      <parameter type-id='8f92235e'/>
      <parameter type-id='63e171df'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='9efbfb11'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='8eaca964'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='63e171df'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='72094559'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='4aafb922'/>
      <parameter type-id='4aafb922'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='a13a2997'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='5d6479ae'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='adce9db7'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='63e171df'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='092e79c7'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='7a2c5609'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='63e171df'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='96ee24a5'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='a4dc031f'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='63e171df'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='7c794839'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c2a290a7'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='a65ea935'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c894953d'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='82fcb1cf'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='d8e6b335'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='32788725'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='e0e79178'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='7433bd83'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='cfffa6f2'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='ca4f66ef'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='60bfa96b'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='b7b9f075'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='63e171df'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='add6e811'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='61480ae3'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='63e171df'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='6d8f2f7b'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='0e02eabc'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='30fb4026'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='7408d286'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='85c083a5'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='08bcadef'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='e4b33ffd'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='a39787f2'/>
    </function-type>
    <function-type size-in-bits='64' id='ae2eaa42'>
      <return type-id='8f92235e'/>
    </function-type>
    <function-type size-in-bits='64' id='656f97e9'>
      <parameter type-id='d24ca640'/>
      <return type-id='8f92235e'/>
    </function-type>
    <function-type size-in-bits='64' id='0c0b703f'>
      <parameter type-id='775d4706'/>
      <return type-id='8f92235e'/>
    </function-type>
    <function-type size-in-bits='64' id='0c0b7040'>
      <parameter type-id='775d4706'/>
      <return type-id='9c313c2d'/>
    </function-type>
    <function-type size-in-bits='64' id='52c63d6b'>
      <parameter type-id='c23497be'/>
      <return type-id='9c313c2d'/>
    </function-type>
    <function-type size-in-bits='64' id='ee076206'>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='44a657a2'>
      <parameter type-id='4658edf5'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='a28e3661'>
      <parameter type-id='e42a8744'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='6afbf516'>
      <parameter type-id='a7a8f3ad'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='aca55f67'>
      <parameter type-id='91ddb446'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c6be4a0c'>
      <parameter type-id='874901ef'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='8c144884'>
      <parameter type-id='64e09a30'/>
      <parameter type-id='a39787f2'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='3f9c60bd'>
      <parameter type-id='64e09a30'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='7432be4a'>
      <parameter type-id='e4de7a0e'/>
      <parameter type-id='7acd98a2'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='07ecae3d'>
      <parameter type-id='e0e79177'/>
      <parameter type-id='a39787f2'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c1ad461c'>
      <parameter type-id='b9b212f5'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='7b5ced03'>
      <parameter type-id='a39787f2'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c039af2e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='65c9a2a8'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='ec2c86d6'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
</abi-corpus>
