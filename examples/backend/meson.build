project('anystream-threads', 'c', default_options: ['c_std=gnu11', 'warning_level=2'])

anystream = dependency('anystream')

shared_module('anystream-threads', 'threads.c',
  name_prefix: '',
  c_args: '-Wno-unused-parameter',
  # A plugin needs the header, and never links the library.
  dependencies: [anystream.partial_dependency(compile_args: true), dependency('threads')],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: anystream.get_variable('plugindir'),
)
