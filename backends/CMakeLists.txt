# Kernels that are compiled on demand include the public header from the data directory.
configure_file(${PROJECT_SOURCE_DIR}/include/plumbline/kernel.h ${PLUMBLINE_DATA_DIR}/include/plumbline/kernel.h
               COPYONLY)

add_custom_target(plumbline_workers)
add_dependencies(product plumbline_workers)

# plumbline_add_worker(<kind>)
# Links main.cpp and the current directory's library into worker-<kind>, the program that runs kernels of one kind.
function(plumbline_add_worker kind)
  add_executable(plumbline_worker_${kind} main.cpp)
  target_link_libraries(plumbline_worker_${kind} PRIVATE plumbline_backends_${kind})
  set_target_properties(plumbline_worker_${kind} PROPERTIES OUTPUT_NAME worker-${kind}
                                                            RUNTIME_OUTPUT_DIRECTORY ${PLUMBLINE_LIB_DIR})
  add_dependencies(plumbline_workers plumbline_worker_${kind})
endfunction()

add_subdirectory(manifest)
add_subdirectory(toolchain)
add_subdirectory(worker)
add_subdirectory(plugin)
add_subdirectory(device)
add_subdirectory(cuda)
add_subdirectory(gen)
add_subdirectory(glsl)
add_subdirectory(opencl)
