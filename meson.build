project('anystream', 'c',
  version: '0.1.0',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized', 'pkgconfig.relocatable=true'],
)

cc = meson.get_compiler('c')
# Slots and callbacks have fixed signatures, and structs are initialised by naming what is not zero.
add_project_arguments('-D_GNU_SOURCE', '-Wshadow', '-Wstrict-prototypes', '-Wvla',
  '-Wno-unused-parameter', '-Wno-missing-field-initializers', language: 'c')

public_include = include_directories('include')
tree_include = include_directories('.', 'include')
libc_parts = [dependency('threads'), dependency('dl')]
# Threads, thread destructors and fork handlers outlive a dlclose.
never_unload = ['-Wl,-z,nodelete']

# A driver call takes 100 ns, so the PLT would show beside it.
quick_calls = ['-fno-semantic-interposition', '-fno-plt']

plugin_folder_name = 'anystream-1' # ANYS_BACKEND_ABI
plugin_install_dir = get_option('libdir') / plugin_folder_name

install_subdir('include/anystream', install_dir: get_option('includedir'))
subdir('backends')
subdir('interop')
subdir('timer')
subdir('core')
subdir('conformance')
subdir('tests/kernels')
foreach part : ['cli', 'examples', 'tests', 'bench']
  if import('fs').exists(part / 'meson.build') and (part == 'cli' or get_option(part))
    subdir(part)
  endif
endforeach
