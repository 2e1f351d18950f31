# The build needs no CUDA toolkit: nvcc and the driver are located when a kernel is compiled or run.
set(PLUMBLINE_CUDA_ARCHITECTURES 90 CACHE STRING "GPU architectures for which bundled kernels are prebuilt")

add_subdirectory(bridge)
add_subdirectory(toolkit_names)
plumbline_add_library(USES backends/cuda/bridge backends/device backends/plugin simulators/cuda/control
                           simulators/cuda/include/plumbline_simulator simulators/cuda/translator
                      PRIVATE ${CMAKE_DL_LIBS} PROFILE cold)
plumbline_add_worker(cuda)

list(JOIN PLUMBLINE_CUDA_ARCHITECTURES , architectures)
set_property(SOURCE gpu_build.cpp PROPERTY COMPILE_DEFINITIONS PLUMBLINE_CUDA_ARCHITECTURES=${architectures})

# Prebuilding a CUDA kernel needs the simulator.
if(TARGET plumbline_cuda_simulator)
  add_dependencies(plumbline_worker_cuda plumbline_cuda_simulator)
endif()

# The hash of the translator's sources is part of the cache key of every kernel that it translates.
file(GLOB_RECURSE translator_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/simulators/cuda/translator/*
     ${PROJECT_SOURCE_DIR}/support/source/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${translator_files})
set(translator_hash "")
foreach(file IN LISTS translator_files)
  file(READ ${file} text)
  string(SHA1 translator_hash "${translator_hash}${text}")
endforeach()
set_property(SOURCE simulator_build.cpp PROPERTY COMPILE_DEFINITIONS PLUMBLINE_TRANSLATOR_HASH="${translator_hash}")

# plumbline_add_cuda_lint(<target> <source>...)
# Adds a target that is never built. It lists CUDA sources in compile_commands.json, for editors and clang-tidy.
function(plumbline_add_cuda_lint target)
  set(lint_directory ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/lint)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(${target} SYSTEM PRIVATE ${PLUMBLINE_DATA_DIR}/cuda/simulator ${lint_directory})
  target_compile_options(${target} PRIVATE -xcuda --cuda-host-only -nocudainc -nocudalib --cuda-path=${lint_directory}
                                           -includeprelude.hpp)
endfunction()
