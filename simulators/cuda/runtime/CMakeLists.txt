plumbline_add_library(USES simulators/cuda/control simulators/cuda/include/plumbline_simulator)
set(runtime plumbline_simulators_cuda_runtime)

# Always optimized, because its speed limits the problem sizes of the checks. Never sanitized, because a
# sanitizer's runtime cannot be loaded together with a kernel.
target_compile_options(${runtime} PRIVATE -O2 -fvisibility=hidden -fno-sanitize=all -fno-lto)

# The runtime's instantiations of standard library templates are made local. The linker would otherwise replace
# them by the kernel's instrumented ones, and the race detector would call itself recursively.
set(object ${PLUMBLINE_LIB_DIR}/cuda-simulator.o)
add_custom_command(
  OUTPUT ${object} DEPENDS ${runtime}
  COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${object} --whole-archive $<TARGET_FILE:${runtime}>
  COMMAND ${CMAKE_OBJCOPY} --wildcard -L _ZSt* -L _ZNSt* -L _ZNKSt* -L _ZZNSt* -L _ZN9__gnu_cxx* -L _ZT?St* -L _ZT?NSt*
          -L DW.ref.* ${object}
  VERBATIM COMMENT "Linking the CUDA simulator")
add_custom_target(plumbline_cuda_simulator DEPENDS ${object})
