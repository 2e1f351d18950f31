find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
  message(STATUS "MPI was not found, so plumbline-mpi is not built")
  return()
endif()

# A separate executable, so that `plumbline` starts on machines without MPI.
add_executable(plumbline-mpi main.cpp)
target_link_libraries(plumbline-mpi PRIVATE plumbline_cli_oracle MPI::MPI_C)
target_compile_definitions(plumbline-mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
set_target_properties(plumbline-mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PLUMBLINE_BIN_DIR})
file(CREATE_LINK bin/plumbline-mpi ${PROJECT_BINARY_DIR}/plumbline-mpi SYMBOLIC)
add_dependencies(product plumbline-mpi)
install(TARGETS plumbline-mpi RUNTIME DESTINATION bin)
