if not add_languages('cpp', native: false, required: false)
  subdir_done()
endif

# The tests count these calls on their way to the library.
counted_calls = []
foreach name : ['stream_release', 'event_release', 'port_release', 'measurement_release',
                'module_unload_later', 'memory_free_later']
  counted_calls += '-Wl,--wrap=anys_' + name
endforeach

test('cxx', executable('test-cxx', 'handles.cpp', 'scopes.cpp',
    cpp_args: '-DCPU_MODULE="@0@"'.format(test_modules[0].full_path()),
    link_args: counted_calls,
    dependencies: test_deps,
    override_options: 'cpp_std=c++17',
  ),
  env: neutral_env,
  depends: test_modules,
)
