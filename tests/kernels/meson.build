# One module a backend, named BACKEND.module.
test_modules = [shared_module('cpu', 'cpu.c',
  name_prefix: '',
  name_suffix: 'module',
  include_directories: tree_include,
  gnu_symbol_visibility: 'hidden',
)]
configure_file(input: 'cuda.ptx', output: 'cuda.module', copy: true)
