cpu_sources = files('common/host.c', 'cpu/cpu.c', 'cpu/kernel.c', 'cpu/memory.c', 'cpu/queue.c')

plugin_helpers = files('common/hold.c', 'common/host.c', 'common/vendor.c')
as_plugin = {
  'name_prefix': '',
  'include_directories': tree_include,
  'gnu_symbol_visibility': 'hidden',
  'link_args': never_unload,
}
plugins = {}

# Each folder sets `recipe`. The plugins are built here, in one folder, as they are installed.
foreach name : ['cuda', 'hip', 'ze']
  subdir(name)
  lacks = ''
  if get_option(name).disabled()
    lacks = 'turned off by -D@0@=disabled'.format(name)
  elif not cc.has_header(recipe['header'], dependencies: recipe['headers'])
    lacks = 'no @0@; @1@'.format(recipe['header'], recipe['advice'])
  elif not cc.has_header_symbol(recipe['header'], recipe['new_in_oldest'],
                                dependencies: recipe['headers'])
    lacks = '@0@ is older than @1@'.format(recipe['header'], recipe['oldest'])
  endif
  summary(name, lacks == '' ? 'built' : 'left out: ' + lacks, section: 'Plugins')
  if get_option(name).require(lacks == '', error_message: lacks).allowed()
    plugins += {name: shared_module('anystream-' + name, recipe['sources'], plugin_helpers,
      c_args: quick_calls,
      dependencies: [libc_parts, recipe['headers']],
      install: true,
      install_dir: plugin_install_dir,
      kwargs: as_plugin,
    )}
  endif
endforeach
plugin_build_dir = meson.current_build_dir()

foreach name : ['hip', 'ze']
  if name in plugins
    subdir(name / 'compiler')
  endif
endforeach
