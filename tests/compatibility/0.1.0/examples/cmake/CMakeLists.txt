# A project of your own that gates its kernel under ctest.
cmake_minimum_required(VERSION 3.25)
project(MyGravity LANGUAGES CXX)
enable_testing()

set(PLUMBLINE_GIT "" CACHE STRING "Build Plumbline from this git URL, in place of an installed one")
if(PLUMBLINE_GIT)
  include(FetchContent)
  FetchContent_Declare(Plumbline GIT_REPOSITORY ${PLUMBLINE_GIT} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(Plumbline)
else()
  find_package(Plumbline 0.1 REQUIRED)
endif()

# Plumbline compiles the source that the manifest names.
plumbline_add_check(NAME from-manifest MANIFEST kernel.toml)

# Or it takes a library as your own build makes it.
add_library(gravity STATIC gravity.cpp)
target_link_libraries(gravity PUBLIC Plumbline::kernel)
plumbline_add_check(NAME from-target TARGET gravity MANIFEST kernel.toml)

# Or it runs inside your GoogleTest program.
find_package(GTest REQUIRED)
add_executable(gravity_test gravity_test.cpp)
target_link_libraries(gravity_test PRIVATE gravity Plumbline::testing GTest::gmock_main)
add_test(NAME from-googletest COMMAND gravity_test)
