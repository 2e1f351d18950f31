# The simulator is compiled into each kernel's library: the headers in include/, and one object made of runtime/.
add_subdirectory(control)
add_subdirectory(include)
add_subdirectory(translator)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_subdirectory(runtime)
else()
  message(STATUS "The CUDA simulator requires x86-64 and is not built for ${CMAKE_SYSTEM_PROCESSOR}; "
                 "CUDA kernels will need a GPU")
endif()
