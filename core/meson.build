core_sources = files(
  'backend.c',
  'bridge.c',
  'builtin.c',
  'context.c',
  'device.c',
  'drain.c',
  'error.c',
  'event.c',
  'event_elapsed.c',
  'event_native.c',
  'event_query.c',
  'event_record.c',
  'file.c',
  'framework.c',
  'hazard.c',
  'heap.c',
  'hold.c',
  'ipc.c',
  'lane.c',
  'launch.c',
  'lent.c',
  'lookup.c',
  'manual.c',
  'memory.c',
  'module.c',
  'notify.c',
  'outcome.c',
  'plugin.c',
  'pool.c',
  'port.c',
  'process.c',
  'record.c',
  'recording.c',
  'roster.c',
  'scope.c',
  'share.c',
  'sized.c',
  'stream.c',
  'stream_call.c',
  'stream_synchronize.c',
  'stream_wait.c',
  'tally.c',
  'thread.c',
  'tracks.c',
  'transfer.c',
  'verdict.c',
  'version.c',
  'wait.c',
  'wait_many.c',
  'watcher.c',
  'workers.c',
)

library_settings = {
  'include_directories': tree_include,
  'implicit_include_directories': false,
  'dependencies': libc_parts,
  'gnu_symbol_visibility': 'hidden',
}
parts = static_library('parts', core_sources, cpu_sources, interop_sources, timer_sources,
  c_args: quick_calls,
  pic: true,
  kwargs: library_settings,
)

libanystream = shared_library('anystream', 'plugin_folder_shared.c',
  objects: parts.extract_all_objects(recursive: false),
  c_args: '-DANYS_PLUGIN_FOLDER_NAME="@0@"'.format(plugin_folder_name),
  link_args: never_unload + ['-Wl,-Bsymbolic-functions'],
  soversion: 0,
  install: true,
  install_dir: libdir,
  # A wheel holds no links, so there the file itself is named by the soname.
  kwargs: library_settings + (for_wheel ? {} : {'version': meson.project_version()}),
)
libanystream_static = static_library('anystream', 'plugin_folder_static.c',
  objects: parts.extract_all_objects(recursive: false),
  c_args: '-DANYS_PLUGIN_INSTALL_FOLDER="@0@"'.format(get_option('prefix') / plugin_install_dir),
  pic: true,
  install: not for_wheel,
  kwargs: library_settings,
)

# The library finds its plugins beside it in the build folder too.
run_command('ln', '-sfn', '../backends', meson.current_build_dir() / plugin_folder_name, check: true)

anystream_dep = declare_dependency(link_with: libanystream, include_directories: public_include)
meson.override_dependency('anystream', anystream_dep)

if not for_wheel
  import('pkgconfig').generate(libanystream,
    description: 'Streams and events on any device',
    variables: {'plugindir': '${libdir}' / plugin_folder_name},
  )
endif
