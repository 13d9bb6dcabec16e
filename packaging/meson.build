if meson.is_subproject()
  # Nothing links the plugins, so without this a program built by name would find no GPU.
  plugin_targets = []
  foreach name, plugin : plugins
    plugin_targets += plugin
  endforeach
  plugins_built = custom_target(output: 'plugins.stamp', command: ['touch', '@OUTPUT@'],
    depends: plugin_targets)

  for_parent = {
    'include_directories': public_include,
    'sources': plugins_built,
    'variables': {'plugindir': get_option('prefix') / plugin_install_dir,
                  'plugin_build_dir': plugin_build_dir},
  }
  # The first is also what a parent gets that asks for neither kind.
  meson.override_dependency('anystream',
    declare_dependency(link_with: libanystream, kwargs: for_parent), static: false)
  meson.override_dependency('anystream',
    declare_dependency(link_with: libanystream_static, link_args: never_unload, kwargs: for_parent),
    static: true)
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
else
  import('pkgconfig').generate(libanystream,
    description: package['description'],
    libraries_private: never_unload,
    variables: {'plugindir': '${libdir}' / plugin_folder_name},
  )
endif
