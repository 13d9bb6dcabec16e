project('anystream', 'c',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0.0',
  default_options: [
    'c_std=c11', 'warning_level=3', 'buildtype=debugoptimized', 'pkgconfig.relocatable=true',
  ],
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

# In a wheel, the Python package is the prefix.
for_wheel = get_option('python')
if for_wheel
  python = import('python').find_installation(pure: false)
  package_dir = python.get_install_dir() / 'anystream'
endif
bindir = for_wheel ? package_dir / 'bin' : get_option('bindir')
libdir = for_wheel ? package_dir / 'lib' : get_option('libdir')
includedir = for_wheel ? package_dir / 'include' : get_option('includedir')

plugin_folder_name = 'anystream-1' # ANYS_BACKEND_ABI
plugin_install_dir = libdir / plugin_folder_name

# A command that takes FROM and TO.
relative_path = ['realpath', '--canonicalize-missing', '--no-symlinks', '--relative-to']

subdir('backends')
subdir('interop')
subdir('timer')
subdir('trace')
subdir('core')
subdir('packaging')

extras = []
foreach part : ['python', 'examples', 'tests', 'bench']
  if get_option(part)
    extras += part
  endif
endforeach
# Unless it asks for more, a parent project gets only the library and the plugins.
if extras != [] or not meson.is_subproject()
  foreach part : ['conformance', 'cli'] + extras
    subdir(part)
  endforeach
endif
