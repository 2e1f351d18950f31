find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND)
  message(STATUS "OpenCL was not found, so OpenCL kernels will be skipped")
  return()
endif()

plumbline_add_library(USES backends/device PUBLIC OpenCL::OpenCL PRIVATE ${CMAKE_DL_LIBS} PROFILE cold)
target_compile_definitions(plumbline_backends_opencl PUBLIC CL_TARGET_OPENCL_VERSION=120)
plumbline_add_worker(opencl)
