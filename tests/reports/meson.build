# Faults that people have reported against other libraries, where no other suite guards them.
test('reports',
  executable('test-reports', 'clock.c', 'listing.c', 'waiting.c',
    objects: core_tests.extract_objects('fixture.c'), export_dynamic: true, dependencies: test_deps),
  env: neutral_env, depends: test_depends, timeout: 120)
