# Only the header is needed. A distribution's is on the compiler's own path.
ze_folder = get_option('intel_include')
ze_headers = declare_dependency(compile_args: ze_folder == '' ? [] : ['-isystem', ze_folder])
ze_spirv_reader = files('spirv.c')
ze_sources = ze_spirv_reader + files('device.c', 'driver.c', 'event.c', 'exit.c', 'launch.c',
  'loader.c', 'memory.c', 'module.c', 'relay.c', 'signal.c', 'stream.c', 'timing.c', 'wrap.c', 'ze.c')

ze_lacks = ''
if get_option('ze').disabled()
  ze_lacks = 'turned off by -Dze=disabled'
elif not cc.has_header('level_zero/ze_api.h', dependencies: ze_headers)
  ze_lacks = 'no level_zero/ze_api.h; install libze-dev, or pass -Dintel_include=FOLDER'
elif not cc.has_header_symbol('level_zero/ze_api.h', 'ZE_API_VERSION_1_4', dependencies: ze_headers)
  ze_lacks = 'ze_api.h is older than specification 1.4'
endif

if get_option('ze').require(ze_lacks == '', error_message: ze_lacks).allowed()
  plugin_recipes += {'ze': {'sources': ze_sources, 'dependencies': ze_headers}}
else
  plugin_summary += {'ze': 'left out: ' + ze_lacks}
endif

# For the test kernels and the demo: a custom_target's command from OpenCL C to SPIR-V, or [] without the
# tools. The translator reads only the bitcode of its own version of LLVM.
opencl_to_spirv = []
if 'ze' in plugin_recipes
  foreach version : ['-14', '-15', '-16', '-17', '-18', '-19', '-20', '-21', '']
    spirv_translator = find_program('llvm-spirv' + version, required: false, disabler: true)
    if not is_disabler(spirv_translator) and find_program('clang' + version, required: false).found()
      opencl_to_spirv = ['sh', '-c',
        '"$0" -c -emit-llvm -target spir64 -cl-std=CL2.0 -O1 -I "$2" "$3" -o "$4.bc" && "$1" "$4.bc" -o "$4"',
        find_program('clang' + version), spirv_translator, meson.project_source_root(), '@INPUT0@', '@OUTPUT@']
      break
    endif
  endforeach
  summary('ze', opencl_to_spirv.length() > 0 ? 'SPIR-V'
    : 'not built: install clang and llvm-spirv of one version', section: 'Kernels')
endif
