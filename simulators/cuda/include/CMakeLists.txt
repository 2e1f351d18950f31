# Copies the headers into the data directory, where the cuda back end passes them to the user's compiler.
add_subdirectory(plumbline_simulator)

set(header_directory ${PLUMBLINE_DATA_DIR}/cuda/simulator)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.h *.hpp *.cuh)
foreach(header IN LISTS headers)
  configure_file(${header} ${header_directory}/${header} COPYONLY)
endforeach()

# Toolkit headers whose content cuda_runtime.h or cub.cuh provides.
foreach(name builtin_types cuda cuda_runtime_api device_atomic_functions device_functions device_launch_parameters
             driver_types host_defines math_constants math_functions vector_functions vector_types)
  file(CONFIGURE OUTPUT ${header_directory}/${name}.h CONTENT "#include <cuda_runtime.h>\n")
endforeach()
foreach(name device_radix_sort device_scan)
  file(CONFIGURE OUTPUT ${header_directory}/cub/device/${name}.cuh CONTENT "#include <cub/cub.cuh>\n")
endforeach()

# Empty stubs of the headers that only host code uses, for builds that remove the host code.
foreach(name cublas_v2 cuda_gl_interop cuda_profiler_api cufft curand nvToolsExt nvtx3/nvToolsExt thrust/copy
             thrust/device_ptr thrust/device_vector thrust/execution_policy thrust/extrema thrust/fill
             thrust/functional thrust/gather thrust/host_vector thrust/reduce thrust/scan thrust/sequence
             thrust/sort thrust/transform thrust/transform_reduce)
  file(CONFIGURE OUTPUT ${PLUMBLINE_DATA_DIR}/cuda/host-stubs/${name}.h CONTENT "")
endforeach()
