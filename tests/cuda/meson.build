if 'cuda' not in plugins
  subdir_done()
endif

subdir('stand_in')
# Meson puts the folder of a library that a test depends on on LD_LIBRARY_PATH, where a stand-in
# would pass for the system's driver. So the tests depend on this instead.
cuda_test_depends = test_depends + custom_target('cuda-stand-ins', output: 'stand-ins.stamp',
  command: ['touch', '@OUTPUT@'], depends: older_cuda_drivers + [stand_in_cuda])
cuda_test_depends += executable('peer', 'peer.c', dependencies: [anystream_dep, libc_parts])

cuda_exe = executable('test-cuda',
  'capturing.c', 'crash.c', 'driver.c', 'exercise.c', 'notices.c', 'rig.c',
  'test_blocking.c', 'test_capture.c', 'test_capture_calls.c', 'test_capture_pinned.c',
  'test_driver.c', 'test_events.c', 'test_exit.c', 'test_faults.c', 'test_ipc.c', 'test_kernels.c',
  'test_loading.c', 'test_pools.c', 'test_process.c', 'test_reset.c', 'test_streams.c',
  'test_stuck.c', 'test_threads.c', 'test_timer.c', 'test_trace.c',
  dependencies: [test_deps, cuda_headers],
)
test('cuda-stand-in', cuda_exe,
  env: test_env + {'ANYS_TEST_STAND_IN': '1'}, depends: cuda_test_depends, timeout: 300)
# Skipped where there is no GPU.
test('cuda-gpu', cuda_exe, env: test_env, depends: cuda_test_depends, timeout: 600)

over_stand_in = test_env + {'ANYS_TEST_BACKEND': 'cuda', 'LD_LIBRARY_PATH': stand_in_cuda_dir}
stand_ins += {
  'cuda-stand-in': {'backend': 'cuda', 'env': over_stand_in, 'depends': cuda_test_depends},
}
test('conformance-cuda-stand-in', conformance_exe,
  env: over_stand_in, depends: cuda_test_depends, timeout: 600)
test('model-cuda-stand-in', model_exe, env: over_stand_in, depends: cuda_test_depends, timeout: 600)
