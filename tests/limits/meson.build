limits_exe = executable('test-limits', 'resources.c', 'scale.c', 'stated.c', 'stuck_disk.c',
  objects: core_tests.extract_objects('fixture.c'),
  c_args: '-DBUILD_FOLDER="@0@"'.format(meson.project_build_root() / 'tests/core'),
  dependencies: test_deps,
)
test('limits', limits_exe, env: neutral_env, depends: test_depends + loadables, timeout: 300)
