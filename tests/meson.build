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

foreach folder : ['core', 'cli', 'cuda', 'hip', 'ze', 'timer']
  if import('fs').exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach
