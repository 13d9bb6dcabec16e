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

recipe = {
  'sources': hip_sources,
  'headers': hip_headers,
  'header': 'hip/hip_runtime_api.h',
  'advice': 'install ROCm or libamdhip64-dev, or pass -Damd_include=FOLDER',
  'oldest': 'ROCm 5.2',
  'new_in_oldest': 'hipDeviceGetUuid',
}
