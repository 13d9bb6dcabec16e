hip_over_cuda = shared_library('amdhip64', 'device.c', 'memory.c', 'stream.c',
  soversion: '7',
  # The sanitizers mistake thread-local memory that the loader allocates late.
  c_args: '-ftls-model=initial-exec',
  include_directories: tree_include,
  dependencies: [hip_headers, cuda_headers, libc_parts],
  gnu_symbol_visibility: 'hidden',
  link_args: never_unload,
)
hip_over_cuda_module = import('fs').copyfile('../../../conformance/kernels/cuda.ptx', 'hip.module')
