# The installed tree, the CMake package and the archives; docs/package.md describes them.

# The targets of find_package, for a project that includes this one with FetchContent or add_subdirectory.
add_executable(Plumbline::plumbline ALIAS plumbline)
add_library(plumbline_kernel_header INTERFACE)
target_include_directories(plumbline_kernel_header INTERFACE ${PROJECT_SOURCE_DIR}/include)
add_library(Plumbline::kernel ALIAS plumbline_kernel_header)
add_library(plumbline_testing_interface INTERFACE)
target_link_libraries(plumbline_testing_interface INTERFACE plumbline_kernel_header $<LINK_ONLY:plumbline_workflows_testing>)
target_compile_features(plumbline_testing_interface INTERFACE cxx_std_20)
target_compile_definitions(plumbline_testing_interface INTERFACE PLUMBLINE_ROOT="${PROJECT_BINARY_DIR}")
add_library(Plumbline::testing ALIAS plumbline_testing_interface)
include(PlumblineAddCheck.cmake)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

install(PROGRAMS $<TARGET_FILE:plumbline> DESTINATION bin COMPONENT product)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ DESTINATION include COMPONENT product)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md ${PROJECT_SOURCE_DIR}/CONTRIBUTING.md
        DESTINATION share/doc/plumbline COMPONENT product OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples
        DESTINATION share/doc/plumbline COMPONENT product OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/ci/templates DESTINATION share/doc/plumbline/ci COMPONENT product)

# One file from each third-party package whose code is compiled into the binaries.
set(PLUMBLINE_STATIC_DEPENDENCIES boost/version.hpp CLI/CLI.hpp hwy/highway.h kainjow/mustache.hpp librapidcheck.a
                                  nlohmann/json.hpp include/xxhash.h)
configure_file(install_steps.cmake.in install_steps.cmake @ONLY)
set(steps "include([[${CMAKE_CURRENT_BINARY_DIR}/install_steps.cmake]])")
install(CODE "${steps}\ninstall_directory(lib/plumbline)\ninstall_directory(share/plumbline)\ninstall_compiler_runtime()"
        COMPONENT product)
install(CODE "${steps}\ninstall_shared_libraries()" COMPONENT libraries)

install(FILES kernel_tests.cmake DESTINATION share/plumbline/tests COMPONENT product)
install(FILES bundled_tests.cmake DESTINATION share/plumbline/tests RENAME CTestTestfile.cmake COMPONENT product)

# The C++ interface is static, because Debian's RapidCheck is not position-independent code.
include(link_closure.cmake)
compute_link_closure(plumbline_workflows_testing archives shared_libraries)
install(FILES ${archives} DESTINATION lib/plumbline/static COMPONENT product)

include(CMakePackageConfigHelpers)
configure_file(PlumblineConfig.cmake.in PlumblineConfig.cmake @ONLY)
write_basic_package_version_file(PlumblineConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES PlumblineAddCheck.cmake ${CMAKE_CURRENT_BINARY_DIR}/PlumblineConfig.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/PlumblineConfigVersion.cmake
        DESTINATION lib/cmake/Plumbline COMPONENT product)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME plumbline)
set(CPACK_PACKAGE_VENDOR "The Plumbline project")
set(CPACK_PACKAGE_CONTACT "The Plumbline project" CACHE STRING "The maintainer named in the .deb")
set(CPACK_PACKAGE_DESCRIPTION "Plumbline tells whether a gravity kernel is right, and if not, what is wrong.")
set(CPACK_PACKAGE_FILE_NAME plumbline-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/debian.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
