# Never built: it puts the example into compile_commands.json.
set(example ${PROJECT_SOURCE_DIR}/examples/cmake)
add_library(cmake_example OBJECT EXCLUDE_FROM_ALL ${example}/gravity.cpp ${example}/gravity_test.cpp)
target_link_libraries(cmake_example PRIVATE Plumbline::testing GTest::gmock)

# Compiles each public header on its own, as C++20.
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)
add_library(public_headers OBJECT ${public_headers})
set_source_files_properties(${public_headers} PROPERTIES LANGUAGE CXX)
set_target_properties(public_headers PROPERTIES CXX_STANDARD 20 EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(public_headers PRIVATE -Wno-pragma-once-outside-header)
target_link_libraries(public_headers PRIVATE Plumbline::kernel GTest::gmock)

# FetchContent builds all of Plumbline again, so that test runs only under `ctest -C fetch-content`. A project
# without a sanitizer cannot link libraries that were built with one.
if(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES sanitize)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/consumer_project.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  add_test(NAME package.tarball COMMAND ${script} tarball ${example})
  add_test(NAME package.deb COMMAND ${script} deb ${PROJECT_SOURCE_DIR}/tests/compatibility/0.1.0/examples/cmake)
  add_test(NAME package.fetch-content COMMAND ${script} fetch-content ${example} CONFIGURATIONS fetch-content)
  set_tests_properties(package.tarball package.deb package.fetch-content
                       PROPERTIES LABELS package TIMEOUT 3600 RESOURCE_LOCK cpack)
endif()
