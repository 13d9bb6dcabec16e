stand_in_cuda = shared_library('cuda',
  'capture.c', 'context.c', 'device.c', 'engine.c', 'event.c', 'graph.c', 'ipc.c', 'memory.c',
  'module.c', 'process.c', 'stream.c', '../../../conformance/kernels/cpu.c',
  include_directories: tree_include,
  dependencies: [libc_parts, cuda_headers],
  gnu_symbol_visibility: 'hidden',
  link_args: never_unload,
  soversion: 1,
)
stand_in_cuda_dir = meson.current_build_dir()

# Older drivers: one lacks a symbol that the plugin requires, one its optional symbol.
older_cuda_drivers = []
foreach symbol : ['cuCtxGetId', 'cuFuncGetParamInfo']
  map = configure_file(input: 'without.map.in', output: symbol + '.map',
                       configuration: {'SYMBOL': symbol})
  older_cuda_drivers += shared_library('cuda.so.without-' + symbol,
    objects: stand_in_cuda.extract_all_objects(recursive: false),
    dependencies: libc_parts,
    link_args: never_unload + ['-Wl,--version-script=' + stand_in_cuda_dir / symbol + '.map'],
    link_depends: map,
  )
endforeach
