# Each file's name, with its source and flags.
mock_recipes = {
  'libtorch_cuda.so': ['torch.c', []],
  'libtorch_cuda.so.older': ['torch.c', '-DWITHOUT_GUARDS'],
  'libtorch_hip.so': ['torch.c', []],
  'libtorch_hip.so.older': ['torch.c', '-DWITHOUT_GUARDS'],
  'libtorch_xpu.so': ['torch.c', '-DWITHOUT_GUARDS'],
  'libsycl.so.8': ['sycl.c', []],
  'libsycl.so.9.0': ['sycl.c', []],
  'libtvm_ffi.so': ['tvm_ffi.c', []],
  'libtvm_ffi.so.older': ['tvm_ffi.c', ['-DTVMFFIEnvGetStream=TVMFFIEnvGetCurrentStream',
                                        '-DTVMFFIEnvSetStream=TVMFFIEnvSetCurrentStream']],
}
mocks = []
foreach file, recipe : mock_recipes
  mocks += shared_module(import('fs').stem(file), 'mock/state.c', 'mock' / recipe[0],
    name_prefix: '',
    name_suffix: file.split('.')[-1],
    # The sanitizers mistake thread-local memory that the loader allocates late.
    c_args: [recipe[1], '-ftls-model=initial-exec'],
  )
endforeach

mock_folder = '-DMOCK_FOLDER="@0@"'.format(meson.current_build_dir())

if 'cuda' in plugins
  interop_exe = executable('test-interop', 'following.c', 'registering.c', 'rig.c', 'setting.c',
    c_args: mock_folder, dependencies: [test_deps, cuda_headers])
  beside_mocks = {'LD_LIBRARY_PATH': stand_in_cuda_dir + ':' + meson.current_build_dir()}
  test('interop-cuda', interop_exe, env: over_stand_in + beside_mocks,
    depends: cuda_test_depends + mocks, timeout: 120)
  if 'hip' in plugins
    test('interop-hip', interop_exe, env: over_cuda + beside_mocks + {'ANYS_TEST_BACKEND': 'hip'},
      depends: cuda_test_depends + mocks + hip_over_cuda, timeout: 120)
  endif
endif

if 'ze' in plugins
  test('interop-xpu',
    executable('test-interop-xpu', 'rig.c', 'xpu.c', c_args: mock_folder, dependencies: test_deps),
    env: ze_env + {'ANYS_TEST_BACKEND': 'ze'}, depends: ze_depends + mocks, timeout: 120)
endif
