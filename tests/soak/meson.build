soak_exe = executable('soak', 'census.c', 'data.c', 'events.c', 'main.c', 'observing.c',
  'pools.c', 'round.c', 'waits.c', '../support/program.c', '../support/sanitizers.c',
  '../support/steps.c',
  dependencies: [conformance_dep, anystream_dep])

soak_rigs = {'cpu': ['cpu', neutral_env, test_depends]}
foreach name, rig : stand_ins
  soak_rigs += {name: [rig['backend'] + ':1', rig['env'], rig['depends']]}
endforeach

# A run has at least four rounds, which under TSan take longer than its seconds.
soak_threads = under_thread_sanitizer ? '8' : '16'
foreach name, rig : soak_rigs
  test('soak-' + name, soak_exe, args: [rig[0], '2', soak_threads], env: rig[1], depends: rig[2],
    timeout: 300)
endforeach
