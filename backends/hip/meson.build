# Only the header is needed. A distribution's is on the compiler's own path.
hip_folder = get_option('amd_include')
if hip_folder == ''
  hip_folder = run_command('sh', '-c', 'printf %s "${ROCM_PATH:-/opt/rocm}/include"',
                           check: true).stdout()
endif
hip_platform = ['-D__HIP_PLATFORM_AMD__']
hip_headers = declare_dependency(compile_args: hip_platform +
  (import('fs').is_dir(hip_folder / 'hip') ? ['-isystem', hip_folder] : []))
hip_sources = files('bundle.c', 'call.c', 'capture.c', 'device.c', 'event.c', 'exit.c',
                    'hip.c', 'kernel.c', 'memory.c', 'metadata.c', 'runtime.c')

hip_lacks = ''
if get_option('hip').disabled()
  hip_lacks = 'turned off by -Dhip=disabled'
elif not cc.has_header('hip/hip_runtime_api.h', dependencies: hip_headers)
  hip_lacks = 'no hip/hip_runtime_api.h; install ROCm or libamdhip64-dev, or pass -Damd_include=FOLDER'
elif not cc.has_header_symbol('hip/hip_runtime_api.h', 'hipDeviceGetUuid', dependencies: hip_headers)
  hip_lacks = 'the HIP headers are older than ROCm 5.2'
endif

if get_option('hip').require(hip_lacks == '', error_message: hip_lacks).allowed()
  plugin_recipes += {'hip': {'sources': hip_sources, 'dependencies': hip_headers}}
  subdir('compiler')
else
  plugin_summary += {'hip': 'left out: ' + hip_lacks}
endif
