# For the test kernels and the demo: a custom_target's command from OpenCL C to SPIR-V, or [] without the
# tools. The translator reads only the bitcode of its own version of LLVM.
opencl_to_spirv = []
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
