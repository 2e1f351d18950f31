# The language standard, the compiler options and the layout of the build tree.

# Clang is accepted for libFuzzer builds; it then uses GCC's standard library.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} is GCC ${CMAKE_CXX_COMPILER_VERSION}; Plumbline requires GCC 16 or later")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Contraction into fused multiply-adds would make verdicts and golden files depend on the CPU.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno
                    -fno-semantic-interposition)

# The build tree has the layout of an installed tree, so the program locates its workers and data in the same
# way in both.
set(PLUMBLINE_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(PLUMBLINE_LIB_DIR ${PROJECT_BINARY_DIR}/lib/plumbline)
set(PLUMBLINE_DATA_DIR ${PROJECT_BINARY_DIR}/share/plumbline)
file(MAKE_DIRECTORY ${PLUMBLINE_BIN_DIR} ${PLUMBLINE_LIB_DIR} ${PLUMBLINE_DATA_DIR})

# An installed tree contains its shared libraries. Unlike DT_RUNPATH, an executable's DT_RPATH also applies to
# the libraries and kernels that it loads.
set(CMAKE_BUILD_RPATH $ORIGIN/../lib/plumbline/program-libraries $ORIGIN/../lib/plumbline/runtime
                      $ORIGIN/worker-libraries $ORIGIN/runtime)
set(CMAKE_INSTALL_RPATH ${CMAKE_BUILD_RPATH})
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
add_link_options(LINKER:--disable-new-dtags)
