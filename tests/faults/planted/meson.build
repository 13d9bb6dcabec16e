planted_plugin = shared_module('anystream-cuda', 'planted.c', thread_start,
  name_prefix: '',
  objects: plugins['cuda'].extract_all_objects(recursive: false),
  include_directories: tree_include,
  dependencies: libc_parts,
  link_args: wrap_plugin + '-Wl,--wrap=anys_host_greet',
)
test('faults-planted', find_program('check.sh'), args: sweep_exe,
  env: over_stand_in + no_leak_sanitizer + {'ANYS_PLUGIN_PATH': meson.current_build_dir()},
  depends: sweep_depends + cuda_test_depends + planted_plugin, timeout: 300)
