plumbline_add_tests(USES properties/suite tests/test_kernels/trees)

# plumbline-matrix tests the checks themselves, on kernels whose faults are known.
file(GLOB sources CONFIGURE_DEPENDS tool/*.cpp)
add_executable(plumbline-matrix ${sources} ${PROJECT_SOURCE_DIR}/cli/commands/main.cpp)
target_link_libraries(plumbline-matrix PRIVATE plumbline_tests_test_kernels_trees plumbline_properties_suite
                                               plumbline_cli_parser)
set_target_properties(plumbline-matrix PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_test(NAME matrix.short-sweep COMMAND plumbline-matrix sweep --runs 25 --first-seed 2 --threads 1)
set_tests_properties(matrix.short-sweep PROPERTIES LABELS properties)
