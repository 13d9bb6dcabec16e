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

recipe = {
  'sources': files('cuda.c', 'device.c', 'driver.c', 'empty.c', 'kernel.c', 'memory.c'),
  'headers': cuda_headers,
  'header': 'cuda.h',
  'advice': 'install the CUDA toolkit, or pass -Dnvidia_include=FOLDER',
  'oldest': 'CUDA 12',
  'new_in_oldest': 'cuCtxGetId',
}
