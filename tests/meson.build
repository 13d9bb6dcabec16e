criterion_dep = dependency('criterion', include_type: 'system')
test_deps = [anystream_dep, criterion_dep, libc_parts,
             declare_dependency(include_directories: tree_include)]

# A dictionary, so that a rig can add to it: test_env + {'NAME': 'value'}.
test_env = {'ANYS_CPU_DEVICES': '2'}

subdir('kernels')
test_depends = test_modules
foreach name, plugin : plugins
  test_depends += plugin
endforeach

conformance_exe = executable('conformance', 'conformance.c', 'support/suite.c',
  dependencies: [conformance_dep, test_deps])
test('conformance', conformance_exe, env: test_env, depends: test_depends, timeout: 600)

foreach folder : ['core', 'cli', 'cuda', 'hip', 'ze', 'timer']
  if import('fs').exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach
