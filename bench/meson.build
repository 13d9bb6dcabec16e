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
  foreach name, peer : {'cuda': c10, 'notify': []}
    executable(name, name + '.cpp',
      cpp_args: bench_args,
      dependencies: [anystream_dep, libc_parts, cuda_headers, libcuda, peer],
      build_by_default: libcuda.found(),
      kwargs: bench_settings,
    )
  endforeach
endif
