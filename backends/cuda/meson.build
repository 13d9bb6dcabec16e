# Only the header is needed, so look where toolkits put it instead of asking for a compiler.
cuda_folders = [get_option('nvidia_include')]
if get_option('nvidia_include') == ''
  cuda_folders = run_command('sh', '-c',
    'printf "%s/include\\n" "${CUDA_HOME:-/usr/local/cuda}" "${CUDA_PATH:-/opt/cuda}"',
    check: true).stdout().strip().split('\n')
  nvcc_on_path = find_program('nvcc', required: false)
  if nvcc_on_path.found()
    cuda_folders += import('fs').parent(nvcc_on_path.full_path()) / '../include'
  endif
  # pip has fetched NVIDIA's wheel for this. It goes first, since a toolkit may be too old.
  if for_wheel
    cuda_folders = run_command(python, '-c',
      'import sys; print(*(p + "/nvidia/cu13/include" for p in sys.path), sep="\\n")',
      check: true).stdout().strip().split('\n') + cuda_folders
  endif
endif

cuda_args = []
foreach folder : cuda_folders
  if import('fs').exists(folder / 'cuda.h')
    cuda_args = ['-isystem', folder]
    break
  endif
endforeach
cuda_headers = declare_dependency(compile_args: cuda_args)

cuda_lacks = ''
if get_option('cuda').disabled()
  cuda_lacks = 'turned off by -Dcuda=disabled'
elif not cc.has_header('cuda.h', dependencies: cuda_headers)
  cuda_lacks = 'no cuda.h; install the CUDA toolkit, or pass -Dnvidia_include=FOLDER'
elif cc.get_define('CUDA_VERSION', prefix: '#include <cuda.h>',
                   dependencies: cuda_headers).to_int() < 12000
  cuda_lacks = 'cuda.h is older than CUDA 12'
endif

if get_option('cuda').require(cuda_lacks == '', error_message: cuda_lacks).allowed()
  plugin_recipes += {'cuda': {
    'sources': files('cuda.c', 'device.c', 'driver.c', 'empty.c', 'kernel.c', 'memory.c'),
    'dependencies': cuda_headers,
  }}
else
  plugin_summary += {'cuda': 'left out: ' + cuda_lacks}
endif
