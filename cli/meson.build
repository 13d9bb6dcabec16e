# Relative, so that the installed tree can be moved.
libdir_from_bindir = run_command('realpath', '--canonicalize-missing', '--no-symlinks',
  '--relative-to', get_option('prefix') / get_option('bindir'),
  get_option('prefix') / get_option('libdir'), check: true).stdout().strip()

anystream_command = executable('anystream', 'command.c', 'info.c', 'json.c', 'main.c',
  dependencies: anystream_dep,
  install: true,
  install_rpath: '$ORIGIN' / libdir_from_bindir,
)
