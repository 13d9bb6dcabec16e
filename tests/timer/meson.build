fake_plugins = []
foreach name : ['events', 'held', 'calibrated']
  fake_plugins += shared_module('anystream-' + name, 'fake.c',
    name_prefix: '',
    c_args: '-DNAME="@0@"'.format(name),
    include_directories: tree_include,
    dependencies: libm,
  )
endforeach

test('timer',
  executable('timer-tests', 'comparisons.c', 'methods.c', 'script.c', 'statistics.c',
    dependencies: [test_deps, libm]),
  env: test_env + {'ANYS_PLUGIN_PATH': meson.current_build_dir()},
  depends: fake_plugins,
  timeout: 300,
)
