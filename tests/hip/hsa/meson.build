hsa_stand_in = shared_library('hsa-runtime64',
  'blit.c', 'kernel.c', 'memory.c', 'queue.c', 'signal.c', 'system.c', 'unmodelled.c',
  '../../../backends/hip/metadata.c',
  soversion: '1',
  include_directories: tree_include,
  dependencies: [hip_headers, libc_parts],
  link_args: never_unload + ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map'],
  link_depends: 'exports.map',
)
