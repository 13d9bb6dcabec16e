hip_over_cuda = shared_library('amdhip64', 'device.c', 'memory.c', 'stream.c',
  soversion: '7',
  include_directories: tree_include,
  dependencies: [hip_headers, cuda_headers, libc_parts],
  gnu_symbol_visibility: 'hidden',
  link_args: never_unload,
)
import('fs').copyfile('../../kernels/cuda.ptx', 'hip.module')
