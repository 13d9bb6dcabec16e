if meson.is_subproject()
  subdir_done()
endif

# What programs build with. Its paths are relative, so that the installed tree can be moved.
install_subdir('../include/anystream', install_dir: includedir)

package = {
  'description': 'Streams and events on any device',
  'version': meson.project_version(),
  'major': meson.project_version().split('.')[0],
  'soname': 'libanystream.so.0',
  'pointer_bytes': cc.sizeof('void *'),
  'never_unload': ';'.join(never_unload),
  'plugin_folder_name': plugin_folder_name,
  'includedir_from_libdir': run_command(relative_path, get_option('prefix') / libdir,
    get_option('prefix') / includedir, check: true).stdout().strip(),
}

# Meson's own module for these needs CMake to be installed.
foreach name : ['anystreamConfig.cmake', 'anystreamConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, configuration: package,
    install_dir: libdir / 'cmake/anystream', install_tag: 'devel')
endforeach

# Meson's generator knows only the prefix, and -lanystream needs a link that a wheel cannot hold.
if for_wheel
  configure_file(input: 'wheel.pc.in', output: 'anystream.pc', configuration: package,
    install_dir: libdir / 'pkgconfig')
endif
