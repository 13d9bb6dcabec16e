executable('hello', 'hello.c', dependencies: anystream_dep)

# The demo loads the kernel file that is named after its device's backend: advance.BACKEND.
demo_kernels = [
  shared_module('advance', 'pipeline/advance.c',
    name_prefix: '',
    name_suffix: 'cpu',
    include_directories: public_include,
  ),
  import('fs').copyfile('pipeline/advance.ptx', 'advance.cuda'),
]
demo = executable('pipeline', 'pipeline/pipeline.c', 'pipeline/timeline.c',
  c_args: '-DKERNEL_FOLDER="@0@"'.format(meson.current_build_dir()),
  dependencies: anystream_dep,
)
