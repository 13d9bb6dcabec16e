# Its locks would hide every race from TSan. Excuses name inlined functions, which addr2line finds
# only in GCC's debug information.
if under_thread_sanitizer or not get_option('debug') or cc.get_id() != 'gcc'
  subdir_done()
endif

# The product's own object files, linked again so that these calls go to the sweep.
wrap_host = []
foreach name : [
  'aligned_alloc', 'calloc', 'free', 'getdelim', 'malloc', 'posix_memalign', 'realloc',
  'reallocarray', 'strdup', 'tsearch',
  'close', 'closedir', 'eventfd', 'fclose', 'fmemopen', 'fopen64', 'memfd_create', 'mmap64', 'munmap',
  'nanosleep', 'open64', 'open_memstream', 'opendir', 'pthread_create', 'pthread_setspecific',
  'sem_clockwait', 'timerfd_create',
]
  wrap_host += '-Wl,--wrap=' + name
endforeach
thread_start = files('thread_start.c')
wrapped_library = shared_library('anystream-wrapped', thread_start,
  objects: libanystream.extract_all_objects(recursive: true),
  link_args: never_unload + wrap_host + '-Wl,-Bsymbolic-functions',
  override_options: ['b_lundef=false'],
  kwargs: library_settings,
)
run_command('ln', '-sfn', '.', meson.current_build_dir() / plugin_folder_name, check: true)
wrap_plugin = never_unload + wrap_host + '-Wl,--wrap=dlsym'
sweep_depends = test_depends
foreach name, plugin : plugins
  sweep_depends += shared_module('anystream-' + name, thread_start,
    name_prefix: '',
    include_directories: tree_include,
    objects: plugin.extract_all_objects(recursive: false),
    dependencies: libc_parts,
    link_args: wrap_plugin,
  )
endforeach

# The library is rebuilt whenever a header changes.
api_wrappers = custom_target(input: 'wrap_api.py', output: 'api_wrappers.c',
  command: [find_program('python3'), '@INPUT@', '@OUTPUT@',
            meson.project_source_root() / 'include/anystream'],
  depends: wrapped_library,
)
sweep_exe = executable('sweep', api_wrappers, '../support/sanitizers.c',
  'cases.c', 'excuses.c', 'heap.c', 'host.c', 'inject.c', 'judge.c', 'ledger.c', 'product.c',
  'run.c', 'sweep.c', 'vendor.c',
  c_args: 'ze' in plugins ? ['-DWITH_LEVEL_ZERO'] : [],
  dependencies: [conformance_dep, ze_headers],
  link_with: wrapped_library,
  export_dynamic: true,
)

# The sweep finds leaks itself.
no_leak_sanitizer = {'LSAN_OPTIONS': 'detect_leaks=0'}

# Each is the arguments, the environment and what that needs. A GPU's sweep is over a thousand
# processes, and five times as dear under a sanitizer, so only the plain build has those.
sweeps = {'cpu': ['cpu:1', test_env, []]}
foreach name, rig : sanitized ? {} : stand_ins
  sweeps += {name: [rig['backend'] + ':1', rig['env'], rig['depends']]}
endforeach
if 'cuda-stand-in' in sweeps
  in_trace = '*< @(anys_witness_*|write_while_needed|anys_trace_*) <*'
  sweeps += {
    'cuda-traced': [['--traced', '--points', in_trace, 'cuda:1'], over_stand_in, cuda_test_depends],
  }
  subdir('planted')
endif
foreach name, sweep : sweeps
  test('faults-' + name, sweep_exe, args: sweep[0], env: sweep[1] + no_leak_sanitizer,
    depends: sweep_depends + sweep[2], timeout: 900)
endforeach
