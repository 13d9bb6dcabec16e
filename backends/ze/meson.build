# Only the header is needed. A distribution's is on the compiler's own path.
ze_folder = get_option('intel_include')
ze_headers = declare_dependency(compile_args: ze_folder == '' ? [] : ['-isystem', ze_folder])
ze_spirv_reader = files('spirv.c')
ze_sources = ze_spirv_reader + files('device.c', 'driver.c', 'event.c', 'exit.c', 'launch.c',
  'loader.c', 'memory.c', 'module.c', 'relay.c', 'signal.c', 'stream.c', 'timing.c', 'wrap.c', 'ze.c')

recipe = {
  'sources': ze_sources,
  'headers': ze_headers,
  'header': 'level_zero/ze_api.h',
  'advice': 'install libze-dev, or pass -Dintel_include=FOLDER',
  'oldest': 'specification 1.4',
  'new_in_oldest': 'ZE_API_VERSION_1_4',
}
