if 'hip' not in plugins
  subdir_done()
endif

hip_test_deps = [test_deps, hip_headers]
hip_suites = {'conformance': conformance_exe, 'model': model_exe}

# Finding the runtime.
bare_runtimes = []
foreach name : ['first', 'second']
  bare_runtimes += shared_library('amdhip64-' + name, 'bare_runtime.c')
endforeach
test('hip-loading',
  executable('test-hip-loading', 'loading.c', 'vendor.c',
    c_args: ['-DFIRST_COPY="@0@"'.format(bare_runtimes[0].full_path()),
             '-DSECOND_COPY="@0@"'.format(bare_runtimes[1].full_path())],
    dependencies: hip_test_deps),
  env: test_env, depends: test_depends + bare_runtimes)

# Over CUDA: here the stand-in driver, and by hand a real one.
if 'cuda' in plugins
  subdir('over_cuda')
  over_cuda_exe = executable('test-hip-7', 'any_runtime.c', 'hip_7.c', 'vendor.c',
    dependencies: hip_test_deps)
  over_cuda = test_env + {
    'ANYS_TEST_BACKEND': 'hip:1',
    'ANYS_TEST_MODULES': meson.current_build_dir() / 'over_cuda',
    'ANYS_HIP_LIBRARY': hip_over_cuda.full_path(),
    'LD_LIBRARY_PATH': stand_in_cuda_dir,
  }
  if under_thread_sanitizer
    # It takes the loader's freeing of a late library's thread-local memory for a race, and would
    # sleep for a second at the end of each test.
    over_cuda += {'LD_PRELOAD': stand_in_cuda.full_path(), 'TSAN_OPTIONS': 'atexit_sleep_ms=0'}
  endif
  over_cuda_depends = test_depends + [hip_over_cuda, hip_over_cuda_module, stand_in_cuda]
  stand_ins += {'hip-over-cuda': {'backend': 'hip', 'env': over_cuda, 'depends': over_cuda_depends}}
  foreach name, program : hip_suites + {'traps': over_cuda_exe}
    test('hip-over-cuda-' + name, program, env: over_cuda, depends: over_cuda_depends, timeout: 300)
  endforeach
endif

overhead_exe = executable('hip-overhead', 'overhead.c',
  include_directories: tree_include, dependencies: [anystream_dep, libc_parts, hip_headers])

# AMD's own runtimes, which ./fetch gets. Sanitizers cannot see into them, and report their leaks
# and their home-made locks.
hip_runtimes = get_option('test_hip_runtimes')
if hip_runtimes == [] or sanitized
  subdir_done()
endif
assert(hip_compile.length() > 0, 'test_hip_runtimes needs clang, lld and clang-tools')

subdir('hsa')
over_hsa_exe = executable('test-hip',
  'any_runtime.c', 'capture.c', 'modules.c', 'streams.c', 'stuck.c', 'vendor.c',
  dependencies: hip_test_deps)
over_hsa_depends = test_depends + [hsa_stand_in]
# A process takes 0.2 s to start HIP, so the suites run on one device: the one that is not current.
over_hsa = test_env + {
  'ANYS_TEST_BACKEND': 'hip:1',
  'ANYS_TEST_MODULES': import('fs').parent(test_modules[0].full_path()),
  'HSA_STAND_IN_KERNELS': test_modules[0].full_path(),
  'LD_PRELOAD': hsa_stand_in.full_path(),
}

foreach runtime : hip_runtimes
  assert(import('fs').exists(runtime), runtime + ' is missing')
  prefix = 'hip-@0@-'.format(runtime.split('.')[-1])
  runtime_env = over_hsa + {'ANYS_HIP_LIBRARY': runtime}
  if prefix == 'hip-5-'
    # Its default of 32 blocks the caller once that many records are pending on a stream.
    runtime_env += {'ROC_SIGNAL_POOL_SIZE': '1024'}
  endif
  foreach name, program : hip_suites + {'traps': over_hsa_exe}
    test(prefix + name, program, env: runtime_env, depends: over_hsa_depends, timeout: 600)
  endforeach
  if is_variable('demo')
    test(prefix + 'demo', demo, args: 'hip:1',
      env: runtime_env + {'HSA_STAND_IN_KERNELS': demo_kernels[0].full_path()},
      depends: over_hsa_depends + demo_kernels, timeout: 120)
  endif
  benchmark(prefix + 'overhead', overhead_exe, env: runtime_env, depends: over_hsa_depends,
    timeout: 120, verbose: true)
endforeach

# The plugin as other headers make it, on the first runtime.
if get_option('test_hip_include') != ''
  assert(import('fs').is_dir(get_option('test_hip_include') / 'hip'), 'test_hip_include lacks hip/')
  rebuilt_plugin = shared_module('anystream-hip', hip_sources, plugin_helpers,
    c_args: hip_platform + ['-isystem', get_option('test_hip_include')],
    dependencies: libc_parts,
    kwargs: as_plugin,
  )
  test('hip-other-headers-traps', over_hsa_exe,
    env: over_hsa + {'ANYS_HIP_LIBRARY': hip_runtimes[0],
                     'ANYS_PLUGIN_PATH': meson.current_build_dir()},
    depends: over_hsa_depends + [rebuilt_plugin], timeout: 300)
endif
