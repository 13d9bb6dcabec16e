project('parent', 'c')

anystream = dependency('anystream', version: '>=0.1')
executable('hello', 'hello.c', dependencies: anystream, install: true,
  install_rpath: get_option('prefix') / get_option('libdir'))
executable('hello-static', 'hello.c', dependencies: dependency('anystream', static: true),
  install: true)

foreach name : ['plugindir', 'plugin_build_dir']
  message(name, 'is', anystream.get_variable(name))
endforeach
