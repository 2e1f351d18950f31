# A bundled kernel is a manifest with sources, like a user's kernel. The build copies it to the data directory and
# prebuilds it with its worker, so an installed tree runs it without a compiler.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(FILTER files EXCLUDE REGEX "CMakeLists.txt$")
set(bundled_directory ${PLUMBLINE_DATA_DIR}/impls)

file(GLOB_RECURSE stale_files RELATIVE ${bundled_directory} ${bundled_directory}/*)
list(REMOVE_ITEM stale_files "" ${files})
foreach(file IN LISTS stale_files)
  file(REMOVE ${bundled_directory}/${file})
endforeach()

set(copied_files "")
foreach(file IN LISTS files)
  add_custom_command(
    OUTPUT ${bundled_directory}/${file} DEPENDS ${file} COMMENT "Copying impls/${file}" VERBATIM
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${bundled_directory}/${file})
  list(APPEND copied_files ${bundled_directory}/${file})
endforeach()
add_custom_target(kernel_sources DEPENDS ${copied_files})
add_dependencies(product kernel_sources)

# plumbline_add_backend_stamp(<kind> SOURCES <glob>... [SETTINGS <value>...])
# Adds backends/<kind>.stamp, which is updated when the sources or settings that determine the back end's compile
# jobs change. The depfile of each of its kernels lists the stamp, so kernels need not depend on the worker.
add_custom_target(plumbline_backend_stamps)
set(backend_stamp_directory ${CMAKE_CURRENT_BINARY_DIR}/backends)
function(plumbline_add_backend_stamp kind)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;SETTINGS")
  list(APPEND arg_SOURCES backends/toolchain/*pp)
  list(TRANSFORM arg_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_SOURCES})
  set(stem ${backend_stamp_directory}/${kind})
  # This file is rewritten only if its content changes.
  file(CONFIGURE OUTPUT ${stem}.settings CONTENT "@arg_SETTINGS@\n@sources@\n" @ONLY)
  add_custom_command(OUTPUT ${stem}.stamp DEPENDS ${sources} ${stem}.settings VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E touch ${stem}.stamp)
  target_sources(plumbline_backend_stamps PRIVATE ${stem}.stamp)
endfunction()

find_program(nvcc_path nvcc NO_CACHE)
plumbline_add_backend_stamp(plugin SOURCES backends/plugin/build.*)
plumbline_add_backend_stamp(
  cuda SETTINGS ${PLUMBLINE_CUDA_ARCHITECTURES} ${nvcc_path}
  SOURCES backends/cuda/*build.* backends/cuda/*flags.* backends/cuda/compilers.* backends/cuda/entr*
          backends/cuda/bridge/* simulators/cuda/CMakeLists.txt simulators/cuda/include/* simulators/cuda/translator/*
          support/source/*)

# Kernels are prebuilt with the compilers and library search paths of this build.
set(environment CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})
cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST environment_prefixes)
foreach(prefix IN LISTS CMAKE_PREFIX_PATH environment_prefixes)
  list(APPEND environment --modify CPLUS_INCLUDE_PATH=path_list_append:${prefix}/include)
  foreach(variable LIBRARY_PATH LD_RUN_PATH)
    list(APPEND environment --modify ${variable}=path_list_append:${prefix}/lib:${prefix}/lib64)
  endforeach()
endforeach()

# The target kernel_<name> builds everything that one kernel needs to run. The prebuild command parses the manifest,
# switches to the worker that it selects, and writes the depfile; see backends/worker/prebuild_command.hpp. The
# dependencies between targets only order the steps.
set(prebuild_mode $<IF:$<BOOL:${CMAKE_COMPILE_WARNING_AS_ERROR}>,strict,lenient>)
set(manifests ${files})
list(FILTER manifests INCLUDE REGEX "^[^/]+/kernel.toml$")
foreach(manifest IN LISTS manifests)
  cmake_path(GET manifest PARENT_PATH name)
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${name}.prebuilt)
  add_custom_command(
    OUTPUT ${stamp} DEPFILE ${stamp}.d COMMENT "Prebuilding ${name}" VERBATIM
    COMMAND ${CMAKE_COMMAND} -E env ${environment} $<TARGET_FILE:plumbline_worker_plugin>
            prebuild ${bundled_directory}/${manifest} ${prebuild_mode} ${stamp} ${backend_stamp_directory}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp})
  add_custom_target(kernel_${name} DEPENDS ${stamp})
  add_dependencies(kernel_${name} kernel_sources plumbline_backend_stamps plumbline_workers)
  add_dependencies(product kernel_${name})
endforeach()

# These targets are never built. They add the sources to compile_commands.json, for editors and clang-tidy.
foreach(file IN LISTS files)
  string(MAKE_C_IDENTIFIER "lint_${file}" target)
  cmake_path(GET file PARENT_PATH directory)
  if(file MATCHES "\\.(c|cpp)$")
    add_library(${target} OBJECT EXCLUDE_FROM_ALL ${file})
    target_include_directories(${target} PRIVATE ${directory} ${PROJECT_SOURCE_DIR}/include)
  elseif(file MATCHES "\\.cu$" AND COMMAND plumbline_add_cuda_lint)
    plumbline_add_cuda_lint(${target} ${file})
  endif()
endforeach()
