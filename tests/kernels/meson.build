# One module a backend, named BACKEND.module.
test_modules = [shared_module('cpu', 'cpu.c',
  name_prefix: '',
  name_suffix: 'module',
  include_directories: tree_include,
  gnu_symbol_visibility: 'hidden',
)]
test_modules += import('fs').copyfile('cuda.ptx', 'cuda.module')
if 'hip' in plugins and hip_compile.length() > 0
  test_modules += custom_target(input: 'hip.hip', output: 'hip.module',
    command: hip_compile, depfile: 'hip.module.d', build_by_default: true)
endif
if 'ze' in plugins and opencl_to_spirv.length() > 0
  test_modules += custom_target(input: ['ze.cl', 'kernels.h'], output: 'ze.module',
    command: opencl_to_spirv, build_by_default: true)
endif
