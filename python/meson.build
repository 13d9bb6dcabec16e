python.extension_module('_native',
  'src/arguments.c', 'src/device.c', 'src/errors.c', 'src/event.c', 'src/listing.c', 'src/loans.c',
  'src/module.c', 'src/stream.c', 'src/threads.c', 'src/timer.c', 'src/trace.c', 'src/waits.c',
  c_args: quick_calls,
  dependencies: anystream_dep,
  limited_api: '3.10',
  install: true,
  install_rpath: '$ORIGIN/lib',
  subdir: 'anystream',
)

install_subdir('anystream', install_dir: python.get_install_dir(), exclude_directories: '__pycache__')
