with_perfetto = get_option('test_trace_python') != ''
trace_python = find_program(with_perfetto ? get_option('test_trace_python') : 'python3',
  required: with_perfetto)
if not trace_python.found() or run_command(trace_python, '-c', 'import pytest', check: false).returncode() != 0
  test('trace', find_program('sh'),
    args: ['-c', 'echo "it needs pytest; see tests/trace/fetch"; exit 77'])
  subdir_done()
endif

as_player = {
  'c_args': '-DKERNELS_FOLDER="@0@"'.format(plugin_build_dir / 'kernels'),
  'include_directories': tree_include,
}
player = executable('player', 'player.c', dependencies: [anystream_dep, libc_parts],
  kwargs: as_player)
# A privileged program's loader ignores $ORIGIN.
static_player = executable('static-player', 'player.c', link_with: libanystream_static,
  dependencies: libc_parts, kwargs: as_player)

trace_env = neutral_env + {
  'ANYS_TEST_PLAYER': player.full_path(),
  'ANYS_TEST_STATIC_PLAYER': static_player.full_path(),
  'ANYS_TEST_COMMAND': anystream_command.full_path(),
  'ANYS_TEST_PERFETTO': with_perfetto ? '1' : '',
  'ANYS_TEST_SANITIZER': sanitizers,
  'PYTHONDONTWRITEBYTECODE': '1',
}
pytest = ['-m', 'pytest', '--quiet', '--tb=short', '-p', 'no:cacheprovider']
on_any_device = files('test_faults.py', 'test_timeline.py', 'test_unchanged.py')
trace_depends = [player, static_player, anystream_command, conformance_exe, model_exe, test_depends]
# One command a line, with tabs between its words.
suites = conformance_exe.full_path() + '\n' + model_exe.full_path()

test('trace', trace_python,
  args: [pytest, on_any_device, files('test_command.py', 'test_summary.py')],
  env: trace_env + {'ANYS_TEST_BACKEND': 'cpu', 'ANYS_TEST_SUITES': suites},
  depends: trace_depends,
  timeout: 900,
)

if 'cuda' in plugins
  on_cuda = trace_env + {
    'ANYS_TEST_BACKEND': 'cuda',
    'ANYS_TEST_SUITES': suites + '\n' + cuda_exe.full_path() + '\t--filter=capture*/*',
  }
  as_cuda_test = {
    'args': [pytest, on_any_device],
    'depends': [trace_depends, cuda_exe, cuda_test_depends],
    'timeout': 900,
  }
  test('trace-cuda-stand-in', trace_python, kwargs: as_cuda_test,
    env: on_cuda + {'ANYS_TEST_STAND_IN': '1', 'LD_LIBRARY_PATH': stand_in_cuda_dir})
  # Skipped where there is no GPU.
  test('trace-gpu', trace_python, kwargs: as_cuda_test, env: on_cuda)
endif

if sanitized
  subdir_done()
endif

# The other plugins differ only in their clocks and events, so they get the quick part.
foreach name, rig : stand_ins
  if rig['backend'] == 'cuda' or (rig['backend'] == 'ze' and opencl_to_spirv.length() == 0)
    continue
  endif
  test('trace-' + name, trace_python,
    args: [pytest, files('test_timeline.py', 'test_unchanged.py')],
    env: trace_env + rig['env'] +
      {'ANYS_TEST_BACKEND': rig['backend'], 'ANYS_TEST_SUITES': model_exe.full_path()},
    depends: [trace_depends, rig['depends']],
    timeout: 300,
  )
endforeach
