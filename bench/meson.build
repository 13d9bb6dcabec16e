add_languages('cpp', native: false)
cpp = meson.get_compiler('cpp')
bench_settings = {
  'override_options': ['cpp_std=c++17'],
  'implicit_include_directories': false,
}
bench_args = ['-Wno-missing-field-initializers']

opencl = dependency('OpenCL', required: false)
executable('cpu', 'cpu.cpp',
  cpp_args: bench_args + (opencl.found() ? ['-DWITH_OPENCL'] : []),
  dependencies: [anystream_dep, libc_parts, opencl],
  kwargs: bench_settings,
)

executable('trace', 'trace.cpp', cpp_args: bench_args, dependencies: [anystream_dep, libc_parts],
  kwargs: bench_settings)

if 'cuda' in plugins
  libcuda = cpp.find_library('cuda', required: false)

  torch = get_option('bench_torch')
  c10 = []
  if torch != ''
    c10 = declare_dependency(
      compile_args: ['-DWITH_C10', '-isystem', torch / 'include'],
      link_args: ['-L' + torch / 'lib', '-Wl,-rpath,' + torch / 'lib', '-Wl,--no-as-needed',
                  '-ltorch_cuda', '-ltorch_cpu', '-lc10', '-lc10_cuda'],
    )
  endif
  needs = [anystream_dep, libc_parts, cuda_headers, libcuda]
  operations = static_library('operations',
    'operations/devices.cpp', 'operations/events.cpp', 'operations/memory.cpp',
    'operations/observers.cpp', 'operations/operation.cpp', 'operations/streams.cpp',
    'operations/waits.cpp', 'operations/work.cpp',
    cpp_args: bench_args + ['-DKERNELS="@0@"'.format(meson.project_build_root() / 'conformance/kernels')],
    dependencies: [needs, c10],
    kwargs: bench_settings,
  )
  with_operations = declare_dependency(link_with: operations, dependencies: c10)
  foreach name, more : {'cuda': with_operations, 'wide': with_operations, 'notify': []}
    # With no driver to link, they are still compiled.
    build_target(name, name + '.cpp',
      target_type: libcuda.found() ? 'executable' : 'static_library',
      cpp_args: bench_args,
      dependencies: [needs, more],
      kwargs: bench_settings,
    )
  endforeach
endif
