criterion_dep = dependency('criterion', include_type: 'system')
libm = cc.find_library('m')
sanitizers = '@0@'.format(get_option('b_sanitize'))
sanitized = sanitizers != 'none'
under_thread_sanitizer = sanitizers.contains('thread')
test_deps = [anystream_dep, criterion_dep, libc_parts, declare_dependency(
  sources: 'support/sanitizers.c',
  compile_args: under_thread_sanitizer ? ['-DUNDER_THREAD_SANITIZER'] : [],
  include_directories: tree_include,
)]

# A dictionary, so that a rig can add to it: test_env + {'NAME': 'value'}.
test_env = {'ANYS_CPU_DEVICES': '2'}
# Whatever the person who runs the tests has chosen for their own programs.
neutral_env = test_env + {'ANYS_DEVICE': '', 'ANYS_PLUGIN_PATH': ''}

test_depends = test_modules
foreach name, plugin : plugins
  test_depends += plugin
endforeach

# Both test every device that they find; support/suite.h tells how a rig picks its own.
suite_dep = declare_dependency(sources: 'support/suite.c', dependencies: [conformance_dep, test_deps])
test_depends += executable('conformance-partner', 'support/partner.c',
  dependencies: [conformance_dep, anystream_dep])
conformance_exe = executable('conformance', 'conformance.c', dependencies: suite_dep)
model_exe = executable('model', 'model.c', 'support/program.c', 'support/steps.c',
  dependencies: suite_dep)
test('conformance', conformance_exe, env: test_env, depends: test_depends, timeout: 600)
test('model', model_exe, env: test_env, depends: test_depends, timeout: 600)

# For the suites that run on every backend: each stand-in's `backend`, `env` and `depends`, by its
# name. The vendors' folders fill this in, and so come first.
stand_ins = {}
foreach folder : ['core', 'timer', 'cuda', 'hip', 'ze', 'cli', 'cxx', 'faults', 'fuzz', 'interop',
                  'limits', 'packages', 'reports', 'soak', 'trace']
  subdir(folder)
endforeach
