if 'ze' not in plugins
  subdir_done()
endif

ze_test_deps = [test_deps, ze_headers, libm]
ze_driver = {
  'sources': ze_spirv_reader + files('driver/device.c', 'driver/engine.c', 'driver/event.c',
    'driver/list.c', 'driver/memory.c', 'driver/module.c', 'driver/state.c', 'driver/tables.c'),
  'include_directories': tree_include,
  'dependencies': [libc_parts, ze_headers],
  # The real loader exports the same names.
  'link_args': never_unload + ['-Wl,-Bsymbolic'],
}
# The driver exports the API itself too, so it can stand in for the loader.
ze_stand_in = shared_library('ze_loader', soversion: '1', kwargs: ze_driver)

ze_module = test_modules[0].full_path().replace('cpu.module', 'ze.module')
ze_module_path = '-DZE_MODULE="@0@"'.format(opencl_to_spirv.length() > 0 ? ze_module : '')
ze_program = {
  'c_args': ze_module_path,
  'include_directories': tree_include,
  # Lazily, since an older loader lacks functions that only the new generation's tests call.
  'link_args': '-Wl,-z,lazy',
}
ze_program_deps = [anystream_dep, libc_parts, ze_headers]
ze_traps_exe = executable('test-ze', 'calls.c', 'clock.c', 'events.c', 'modules.c', 'opening.c',
  'rig.c', 'wrapping.c',
  export_dynamic: true, dependencies: ze_test_deps, link_with: ze_stand_in, kwargs: ze_program)
ze_canary_exe = executable('test-ze-canary', 'canary.c', 'rig.c',
  dependencies: ze_test_deps, link_with: ze_stand_in, kwargs: ze_program)
ze_exit_exe = executable('test-ze-exit', 'exit.c',
  dependencies: ze_program_deps, link_with: ze_stand_in, kwargs: ze_program)
# For scripts/ze-no-hardware.
executable('ze-every-call', 'every_call.c', dependencies: ze_program_deps, kwargs: ze_program)
executable('ze-overhead', 'overhead.c', dependencies: ze_program_deps, kwargs: ze_program)

ze_suites = {'conformance': conformance_exe, 'model': model_exe, 'traps': ze_traps_exe}
ze_depends = test_depends + [ze_stand_in]
ze_env = test_env + {
  'ANYS_DEVICE': '',
  'ANYS_TEST_BACKEND': 'ze:1',
  # The driver's thread never ends, for which TSan would sleep a second in each test.
  'TSAN_OPTIONS': 'halt_on_error=1:atexit_sleep_ms=0',
  'ZE_TEST_KERNELS': test_modules[0].full_path(),
  'LD_LIBRARY_PATH': meson.current_build_dir(),
}

foreach generation : ['old', 'new']
  generation_env = ze_env + {'ZE_TEST_GENERATION': generation}
  stand_ins += {'ze-' + generation: {'backend': 'ze', 'env': generation_env, 'depends': ze_depends}}
  foreach name, program : ze_suites
    test('ze-@0@-@1@'.format(generation, name), program, env: generation_env, depends: ze_depends,
      timeout: 300)
  endforeach
  test('ze-@0@-exit'.format(generation), ze_exit_exe, env: generation_env, depends: ze_depends)
  # Its arithmetic takes a minute under a sanitizer.
  if is_variable('demo') and opencl_to_spirv.length() > 0 and not sanitized
    test('ze-@0@-demo'.format(generation), demo, args: 'xpu:1',
      env: generation_env + {'ZE_TEST_KERNELS': demo_kernels[0].full_path()},
      depends: ze_depends + demo_kernels, timeout: 120)
  endif
endforeach

# A new driver, yet pooled events, and streams that hold each other up.
test('ze-integrated-conformance', conformance_exe, env: ze_env + {'ZE_TEST_DEVICES': 'ii'},
  depends: ze_depends, timeout: 300)

subdir('old_loader')

# Intel's own loaders, which ./fetch gets. Sanitizers cannot see into them.
ze_rig = get_option('test_ze_rig')
if ze_rig == '' or sanitized
  subdir_done()
endif
assert(opencl_to_spirv.length() > 0, 'test_ze_rig needs clang and llvm-spirv of one version')
assert(import('fs').is_dir(ze_rig / 'trixie/usr/include/level_zero'), 'test_ze_rig lacks its headers')

# Its name must not be the loader's, or the plugin would find two of those.
ze_test_driver = shared_module('ze-test-driver', objects: ze_stand_in.extract_all_objects(recursive: false),
  dependencies: libc_parts, link_args: ze_driver['link_args'])
# The new generation gets the plugin as newer headers make it.
ze_rebuilt_plugin = shared_module('anystream-ze', ze_sources, plugin_helpers,
  c_args: ['-isystem', ze_rig / 'trixie/usr/include'],
  dependencies: libc_parts,
  kwargs: as_plugin,
)

# The layer's other checkers crash under several threads; the driver makes those checks itself.
foreach generation, plugin_folder : {'old': '', 'new': meson.current_build_dir()}
  loader_folder = ze_rig / generation / 'lib'
  assert(import('fs').exists(loader_folder / 'libze_loader.so.1'), loader_folder + ' lacks the loader')
  foreach name, program : ze_suites + {'canary': ze_canary_exe}
    test('ze-@0@-validated-@1@'.format(generation, name), program,
      env: ze_env + {
        'ANYS_PLUGIN_PATH': plugin_folder,
        'LD_LIBRARY_PATH': loader_folder,
        # Meson puts the stand-in's folder first on the library path.
        'LD_PRELOAD': loader_folder / 'libze_loader.so.1',
        'ZE_ENABLE_ALT_DRIVERS': ze_test_driver.full_path(),
        'ZE_ENABLE_PARAMETER_VALIDATION': '1',
        'ZE_ENABLE_VALIDATION_LAYER': '1',
        'ZE_TEST_GENERATION': generation,
      },
      depends: ze_depends + [ze_test_driver, ze_rebuilt_plugin], timeout: 300)
  endforeach
endforeach
