as_loadable = {'name_prefix': '', 'include_directories': public_include}
toy_plugin = shared_module('toy', 'toy.c', dependencies: libc_parts, kwargs: as_loadable)
loadables = [
  toy_plugin,
  shared_module('unloadable', 'unloadable.c', kwargs: as_loadable),
  shared_module('answer-1', 'answer.c', c_args: '-DANSWER=1', kwargs: as_loadable),
  shared_module('answer-2', 'answer.c', c_args: '-DANSWER=2', link_args: never_unload,
    kwargs: as_loadable),
]

core_tests = executable('core-tests',
  'cpu.c', 'errors.c', 'fixture.c', 'fork.c', 'heap.c', 'names.c', 'plugins.c', 'structs.c',
  'threads.c', 'observers.c', 'overlap.c', 'fit.c', '../../trace/fit.c',
  c_args: [
    '-DBUILD_FOLDER="@0@"'.format(meson.current_build_dir()),
    '-DSANITIZERS="@0@"'.format(sanitizers),
  ],
  dependencies: [test_deps, libm],
)
test('core', core_tests, env: neutral_env, depends: test_depends + loadables, timeout: 300)

endings = executable('endings', 'endings.c', dependencies: [anystream_dep, libc_parts])
foreach scenario : ['exit-with-blocked-work', 'release-blocked-work-at-exit', 'work-at-exit',
                    'work-in-a-thread-destructor', 'exit-with-watches', 'exit-in-a-notification']
  test(scenario, endings, args: scenario, env: neutral_env, timeout: 60)
endforeach

drifting_plugin = shared_module('anystream-drifting', 'toy.c', kwargs: as_loadable)
test('drift',
  executable('drift', 'drift.c', include_directories: tree_include, export_dynamic: true,
    dependencies: [anystream_dep, libm]),
  env: {'ANYS_PLUGIN_PATH': meson.current_build_dir(), 'TOY_drifting': 'drifts', 'ANYS_TRACE': ''},
  depends: drifting_plugin,
  timeout: 120,
)
