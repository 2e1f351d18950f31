plumbline_add_library(USES cli/oracle simulators/gen/assembler workflows/compare workflows/init workflows/validate PROFILE cold)

# Commands register themselves in static initializers, so the whole archive is linked.
add_executable(plumbline main.cpp)
target_link_libraries(plumbline PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,plumbline_cli_commands>)
set_target_properties(plumbline PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PLUMBLINE_BIN_DIR})
file(CREATE_LINK bin/plumbline ${PROJECT_BINARY_DIR}/plumbline SYMBOLIC)
add_dependencies(product plumbline)
