limits_exe = executable('test-limits', 'resources.c', 'scale.c', 'stated.c',
  '../core/fixture.c',
  c_args: [
    '-DBUILD_FOLDER="@0@"'.format(meson.project_build_root() / 'tests/core'),
    '-DSANITIZERS="@0@"'.format(get_option('b_sanitize')),
  ],
  dependencies: test_deps,
)
test('limits', limits_exe, env: neutral_env, depends: test_depends + loadables, timeout: 300)
