cmake_minimum_required(VERSION 4.4)
project(Plumbline VERSION 0.2.0 DESCRIPTION "Test and validation of N-body gravity kernels" LANGUAGES C CXX)

option(PLUMBLINE_TESTS "Build the tests, examples and peer benchmarks" ${PROJECT_IS_TOP_LEVEL})
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
elseif(NOT PROJECT_IS_TOP_LEVEL)
  # As a subproject Plumbline is a tool, and its oracle must be fast in every configuration.
  add_compile_options(-O2)
endif()

# cmake/package reads the properties of imported targets that other directories find.
set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ${PROJECT_IS_TOP_LEVEL})

include(cmake/compiler_settings.cmake)
include(cmake/precompiled_headers.cmake)
include(cmake/libraries.cmake)

# Everything that `plumbline` needs at run time. Workers, modules and prebuilt kernels add themselves.
add_custom_target(product ALL)

# Each directory can use only those before it.
add_subdirectory(support)
add_subdirectory(model)
add_subdirectory(snapshots)
add_subdirectory(oracle)
add_subdirectory(golden)
add_subdirectory(properties)
add_subdirectory(simulators)
add_subdirectory(backends)
add_subdirectory(reports)
add_subdirectory(workflows)
add_subdirectory(cli)
add_subdirectory(impls)
add_subdirectory(cmake/package)

if(PLUMBLINE_TESTS)
  enable_testing()
  file(CONFIGURE OUTPUT kernel_tests.cmake @ONLY CONTENT [=[
    include([[@PROJECT_SOURCE_DIR@/cmake/package/kernel_tests.cmake]])
    add_kernel_tests([[@PLUMBLINE_BIN_DIR@/plumbline]] kernel [[@PLUMBLINE_DATA_DIR@/impls]])
    add_kernel_tests([[@PLUMBLINE_BIN_DIR@/plumbline]] example [[@PROJECT_SOURCE_DIR@/examples]])
    declare_gpus()
  ]=])
  set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${PROJECT_BINARY_DIR}/kernel_tests.cmake)
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
