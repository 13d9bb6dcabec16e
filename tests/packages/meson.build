# The other scripts here build the project again from git, so scripts/test --all runs them.

# A sanitized library is not the one that users install: it needs its sanitizer's runtime.
if sanitized
  subdir_done()
endif

test('install', find_program('install.sh'),
  args: [meson.project_build_root(), get_option('prefix'), get_option('bindir'),
         get_option('libdir'), plugins.keys()],
  env: test_env + {
    'CC': ' '.join(cc.cmd_array()),
    'ANYS_TEST_CUDA': 'cuda' in plugins ? stand_in_cuda_dir : '',
  },
  depends: [anystream_command, libanystream_static,
            'cuda' in plugins ? cuda_test_depends : test_depends],
  protocol: 'tap',
  timeout: 300,
)
