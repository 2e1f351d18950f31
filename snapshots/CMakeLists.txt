plumbline_add_library(USES model PRIVATE ${CMAKE_DL_LIBS})
add_subdirectory(hdf5)
