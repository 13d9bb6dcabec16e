# One module a backend, named BACKEND.module. `anystream check` uses them too, and finds them beside
# the plugins, in the build folder as when they are installed.
beside_plugins = {'install': true, 'install_dir': plugin_install_dir / 'kernels'}
run_command('ln', '-sfn', '../conformance/kernels', plugin_build_dir / 'kernels', check: true)

test_modules = [shared_module('cpu', 'cpu.c',
  name_prefix: '',
  name_suffix: 'module',
  include_directories: tree_include,
  gnu_symbol_visibility: 'hidden',
  kwargs: beside_plugins,
)]
test_modules += import('fs').copyfile('cuda.ptx', 'cuda.module', kwargs: beside_plugins)
if 'hip' in plugins and hip_compile.length() > 0
  test_modules += custom_target(input: 'hip.hip', output: 'hip.module',
    command: hip_compile, depfile: 'hip.module.d', kwargs: beside_plugins)
endif
if 'ze' in plugins and opencl_to_spirv.length() > 0
  test_modules += custom_target(input: ['ze.cl', 'kernels.h'], output: 'ze.module',
    command: opencl_to_spirv, kwargs: beside_plugins)
endif
