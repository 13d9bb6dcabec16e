as_script = {'protocol': 'tap', 'timeout': 120}
test('command', find_program('command.sh'),
  args: [anystream_command, toy_plugin, meson.project_version()],
  env: neutral_env,
  kwargs: as_script,
)

test('parsers', executable('parsers', 'parsers.c', cli_parsers, dependencies: test_deps),
  env: test_env)

as_probe = {'name_prefix': '', 'include_directories': tree_include, 'dependencies': libc_parts}
test('check', find_program('check.sh'),
  args: [anystream_command, shared_module('anystream-faulty', 'faulty.c', kwargs: as_probe)],
  depends: test_depends,
  env: neutral_env,
  kwargs: as_script,
)
test('time', find_program('time.sh'),
  args: [anystream_command, shared_module('probes', 'probes.c', kwargs: as_probe), fake_plugins[0]],
  depends: fake_plugins,
  env: neutral_env,
  kwargs: as_script,
)

if get_option('examples')
  test('demo', find_program('demo.sh'), args: demo, depends: demo_kernels, env: neutral_env,
    kwargs: as_script)
  test('examples', find_program('examples.sh'), args: [task_graph, event_loop, 'cpu:1'],
    env: neutral_env, kwargs: as_script)
  if 'cuda' in plugins
    test('examples-cuda-stand-in', find_program('examples.sh'),
      args: [task_graph, event_loop, 'cuda:1'],
      env: neutral_env + {'LD_LIBRARY_PATH': stand_in_cuda_dir},
      depends: test_depends,
      kwargs: as_script,
    )
  endif
endif
