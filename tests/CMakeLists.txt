find_package(GTest REQUIRED)
include(GoogleTest)

# Test code only calls the libraries, so optimizing it would only double its build time.
# -fPIC overrides the -fPIE of test programs, so that they can share the header with the test libraries.
plumbline_add_precompiled_header(tests HEADERS <gmock/gmock.h> OPTIONS -O0 -fPIC LINKS GTest::gmock_main)

# plumbline_add_tests([USES <directory>...] [LINKS <target>...] [RUNS <target>...])
# Builds the current directory's sources as <directory>_test, such as properties_bounds_test, and labels its tests
# with the top-level directory. RUNS lists the programs and kernels that the tests start.
function(plumbline_add_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "USES;LINKS;RUNS")
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/tests OUTPUT_VARIABLE directory)
  string(MAKE_C_IDENTIFIER ${directory}_test target)
  string(REGEX REPLACE "/.*" "" label ${directory})
  plumbline_get_library_targets(used_targets tests/fixtures ${arg_USES})

  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${target} ${sources})
  target_link_libraries(${target} PRIVATE ${used_targets} ${arg_LINKS})
  plumbline_use_precompiled_header(${target} tests)
  if(arg_RUNS)
    add_dependencies(${target} ${arg_RUNS})
  endif()
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES LABELS ${label} TIMEOUT 900)
endfunction()

# Libraries that tests use.
add_subdirectory(fixtures)
add_subdirectory(test_kernels)
add_subdirectory(third_party_kernels)

foreach(directory support model snapshots oracle golden properties simulators backends reports workflows cli impls
                  build_rules compatibility package fuzz)
  add_subdirectory(${directory})
endforeach()
