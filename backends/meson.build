cpu_sources = files('common/host.c', 'cpu/cpu.c', 'cpu/kernel.c', 'cpu/memory.c', 'cpu/queue.c')

# Each plugin's folder adds {'sources': ..., 'dependencies': ...} or says why it is left out.
plugin_recipes = {}
plugin_summary = {}
subdir('cuda')
subdir('hip')
subdir('ze')

# They are built here, in one folder, as they are installed.
plugin_helpers = files('common/hold.c', 'common/host.c', 'common/vendor.c')
plugins = {}
foreach name, recipe : plugin_recipes
  plugins += {name: shared_module('anystream-' + name, recipe['sources'], plugin_helpers,
    name_prefix: '',
    c_args: quick_calls,
    include_directories: tree_include,
    dependencies: [libc_parts, recipe['dependencies']],
    gnu_symbol_visibility: 'hidden',
    link_args: never_unload,
    install: true,
    install_dir: plugin_install_dir,
  )}
  plugin_summary += {name: 'built'}
endforeach
plugin_build_dir = meson.current_build_dir()
summary(plugin_summary, section: 'Plugins')
