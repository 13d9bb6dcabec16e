soak_exe = executable('soak', 'census.c', 'data.c', 'events.c', 'main.c', 'observing.c',
  'pools.c', 'round.c', 'waits.c', '../support/program.c', '../support/sanitizers.c',
  '../support/steps.c',
  dependencies: [conformance_dep, anystream_dep])

# The name of each rig: its device, its environment, and what it needs built.
soak_rigs = {'cpu': ['cpu', neutral_env, test_depends]}
if 'cuda' in plugins
  soak_rigs += {'cuda-stand-in': ['cuda:1', over_stand_in, cuda_test_depends]}
endif
if 'cuda' in plugins and 'hip' in plugins
  soak_rigs += {'hip-over-cuda': ['hip:1', over_cuda,
    test_depends + [hip_over_cuda, hip_over_cuda_module, stand_in_cuda]]}
endif
if 'ze' in plugins
  foreach generation : ['old', 'new']
    soak_rigs += {'ze-' + generation: ['ze:1', ze_env + {'ZE_TEST_GENERATION': generation}, ze_depends]}
  endforeach
endif

# A run has at least four rounds, which under TSan take longer than its seconds.
soak_threads = under_thread_sanitizer ? '8' : '16'
foreach name, rig : soak_rigs
  test('soak-' + name, soak_exe, args: [rig[0], '2', soak_threads], env: rig[1], depends: rig[2],
    timeout: 300)
endforeach
