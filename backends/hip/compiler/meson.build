# For the demo's and the tests' kernels. They use no ROCm header or library, so any Clang with lld
# and its offload bundler will do. Sets `hip_compile`, or leaves it empty and says why.
hip_compile = []
rocm_programs = [hip_folder / '../llvm/bin', hip_folder / '../bin']
hip_clang = find_program('amdclang', 'clang', dirs: rocm_programs, required: false)
hip_lister = find_program('amdgpu-arch', 'rocm_agent_enumerator', dirs: rocm_programs,
                          required: false)

# The stand-in's is always among them.
hip_architectures = ['gfx90a']
hip_wanted = get_option('amd_architectures')
if hip_wanted == [] and hip_lister.found()
  hip_wanted = run_command(hip_lister, check: false).stdout().split()
endif
foreach architecture : hip_wanted
  if architecture != 'gfx000' and architecture not in hip_architectures # gfx000 is the CPU
    hip_architectures += architecture
  endif
endforeach

hip_flags = ['-x', 'hip', '--cuda-device-only', '-nogpuinc', '-nogpulib', '-O2', '-c']
foreach architecture : hip_architectures
  hip_flags += '--offload-arch=' + architecture
endforeach
if hip_clang.found() and run_command(hip_clang, hip_flags, '/dev/null', '-o',
    meson.current_build_dir() / 'empty.module', check: false).returncode() == 0
  hip_compile = [hip_clang, hip_flags, '-I' + meson.project_source_root(), '-MD', '-MF', '@DEPFILE@',
                 '@INPUT@', '-o', '@OUTPUT@']
  summary('hip', 'for ' + ', '.join(hip_architectures), section: 'Kernels')
else
  summary('hip', 'not built: no Clang compiles for ' + ', '.join(hip_architectures) +
          '; install ROCm, or clang, lld and clang-tools', section: 'Kernels')
endif
