core_sources = files(
  'backend.c',
  'builtin.c',
  'context.c',
  'device.c',
  'drain.c',
  'error.c',
  'event.c',
  'event_elapsed.c',
  'event_native.c',
  'file.c',
  'hazard.c',
  'hold.c',
  'lane.c',
  'launch.c',
  'lookup.c',
  'memory.c',
  'module.c',
  'plugin.c',
  'pool.c',
  'process.c',
  'record.c',
  'recording.c',
  'roster.c',
  'scope.c',
  'sized.c',
  'stream.c',
  'stream_call.c',
  'stream_synchronize.c',
  'stream_wait.c',
  'thread.c',
  'transfer.c',
  'verdict.c',
  'version.c',
  'workers.c',
)

library_settings = {
  'include_directories': tree_include,
  'implicit_include_directories': false,
  'dependencies': libc_parts,
  'gnu_symbol_visibility': 'hidden',
}
parts = static_library('parts', core_sources, cpu_sources, timer_sources,
  c_args: quick_calls,
  pic: true,
  kwargs: library_settings,
)

libanystream = shared_library('anystream', 'plugin_folder_shared.c',
  objects: parts.extract_all_objects(recursive: false),
  c_args: '-DANYS_PLUGIN_FOLDER_NAME="@0@"'.format(plugin_folder_name),
  link_args: never_unload + ['-Wl,-Bsymbolic-functions'],
  version: meson.project_version(),
  soversion: 0,
  install: true,
  kwargs: library_settings,
)
libanystream_static = static_library('anystream', 'plugin_folder_static.c',
  objects: parts.extract_all_objects(recursive: false),
  c_args: '-DANYS_PLUGIN_INSTALL_FOLDER="@0@"'.format(get_option('prefix') / plugin_install_dir),
  pic: true,
  install: true,
  kwargs: library_settings,
)

# The library finds its plugins beside it in the build folder too.
run_command('ln', '-sfn', '../backends', meson.current_build_dir() / plugin_folder_name, check: true)

anystream_dep = declare_dependency(link_with: libanystream, include_directories: public_include)
meson.override_dependency('anystream', anystream_dep)

import('pkgconfig').generate(libanystream,
  description: 'Streams and events on any device',
  variables: {'plugindir': '${libdir}' / plugin_folder_name},
)
