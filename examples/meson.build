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
if 'hip' in plugins and hip_compile.length() > 0
  demo_kernels += custom_target(input: 'pipeline/advance.hip', output: 'advance.hip',
    command: hip_compile, depfile: 'advance.hip.d', build_by_default: true)
endif
if 'ze' in plugins and opencl_to_spirv.length() > 0
  demo_kernels += custom_target(input: ['pipeline/advance.cl', 'pipeline/advance.h'],
    output: 'advance.ze', command: opencl_to_spirv, build_by_default: true)
endif
demo = executable('pipeline', 'pipeline/pipeline.c', 'pipeline/timeline.c',
  c_args: '-DKERNEL_FOLDER="@0@"'.format(meson.current_build_dir()),
  dependencies: anystream_dep,
)

task_graph = executable('task_graph', 'task_graph/main.c', 'task_graph/runner.c',
  dependencies: anystream_dep)

# Only the tests insist on libuv, so that the demo builds without it.
libuv = dependency('libuv', required: get_option('tests'), disabler: true, include_type: 'system')
event_loop = executable('event_loop', 'event_loop/event_loop.c',
  dependencies: [anystream_dep, libuv])

aoti_libraries = []
foreach name : ['libzip', 'jansson']
  aoti_libraries += dependency(name, required: false, disabler: true, include_type: 'system')
endforeach
aoti = executable('aoti-run', 'aoti/main.c', 'aoti/npy.c', 'aoti/package.c', 'aoti/run.c',
  'aoti/torch.c', dependencies: [anystream_dep, libc_parts, aoti_libraries])
