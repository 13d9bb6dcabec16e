hip_readers = files('../../backends/common/host.c', '../../backends/hip/bundle.c',
  '../../backends/hip/metadata.c')
test('module-readers', executable('test-module-readers', 'modules.c', hip_readers, ze_spirv_reader,
  dependencies: test_deps))

fuzz_targets = {
  'device_name': {'dependencies': anystream_dep},
  'elf': {},
  'hip_module': {'sources': hip_readers},
  'ipc_handle': {'dependencies': anystream_dep},
  'size': {'sources': cli_parsers},
  'sized_struct': {'dependencies': anystream_dep},
  'spirv': {'sources': ze_spirv_reader},
  'timeline': {'dependencies': anystream_dep, 'sources': files('../../cli/command.c',
    '../../cli/duration.c', '../../cli/json.c', '../../cli/trace/overlap.c',
    '../../cli/trace/reader.c', '../../cli/trace/report.c', '../../cli/trace/summary.c')},
  'values': {'sources': cli_parsers},
}
if get_option('examples')
  npy_reader = files('../../examples/aoti/npy.c')
  fuzz_targets += {'npy': {'sources': npy_reader}}
  test('npy', executable('test-npy', 'npy_findings.c', npy_reader, dependencies: test_deps))
  if not is_disabler(aoti)
    fuzz_targets += {
      'json_text': {'dependencies': aoti_libraries},
      'package': {'dependencies': aoti_libraries, 'sources': files('../../examples/aoti/package.c')},
    }
  endif
endif

# ./run makes a build with libFuzzer. Any other only compiles the targets, for their warnings.
with_libfuzzer = '-fsanitize=fuzzer-no-link' in get_option('c_args')
fuzzers = []
foreach name, parts : fuzz_targets
  fuzzers += build_target('fuzz-' + name, name + '.c', 'fuzz.c', parts.get('sources', []),
    target_type: with_libfuzzer ? 'executable' : 'static_library',
    link_args: '-fsanitize=fuzzer',
    include_directories: tree_include,
    implicit_include_directories: false,
    dependencies: [parts.get('dependencies', []), libm],
  )
endforeach
if with_libfuzzer
  alias_target('fuzzers', fuzzers, test_modules)
endif
