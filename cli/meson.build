# Relative, so that the installed tree can be moved.
libdir_from_bindir = run_command(relative_path, get_option('prefix') / bindir,
  get_option('prefix') / libdir, check: true).stdout().strip()

cli_parsers = files('size.c', 'values.c')
anystream_command = executable('anystream', cli_parsers,
  'command.c', 'duration.c', 'info.c', 'json.c', 'main.c', 'progress.c',
  'check/check.c', 'check/examiner.c',
  'time/report.c', 'time/time.c', 'time/workload.c',
  'trace/files.c', 'trace/overlap.c', 'trace/program.c', 'trace/reader.c', 'trace/report.c',
  'trace/summary.c', 'trace/trace.c',
  c_args: '-DANYS_PLUGIN_FOLDER_NAME="@0@"'.format(plugin_folder_name),
  dependencies: [anystream_dep, conformance_dep],
  install: true,
  install_dir: bindir,
  install_rpath: '$ORIGIN' / libdir_from_bindir,
)
