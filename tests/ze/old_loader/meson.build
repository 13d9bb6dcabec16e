# In a folder of its own, since it has the loader's name.
ze_old_loader = shared_library('ze_loader', soversion: '1', kwargs: ze_driver,
  c_args: '-DzeCommandListHostSynchronize=not_exported_by_this_name')
test('ze-loader-too-old', executable('test-ze-old-loader', 'old_loader.c', dependencies: ze_test_deps),
  env: ze_env + {'LD_LIBRARY_PATH': meson.current_build_dir()}, depends: test_depends + [ze_old_loader])
