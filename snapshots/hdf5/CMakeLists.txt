find_package(HDF5 QUIET COMPONENTS C)
if(NOT HDF5_FOUND)
  message(STATUS "libhdf5 was not found: HDF5 snapshots cannot be read")
  return()
endif()

add_library(plumbline_hdf5 MODULE module.cpp)
target_link_libraries(plumbline_hdf5 PRIVATE plumbline_model HDF5::HDF5)
set_target_properties(plumbline_hdf5 PROPERTIES PREFIX "" OUTPUT_NAME hdf5 SUFFIX .so
                      LIBRARY_OUTPUT_DIRECTORY ${PLUMBLINE_LIB_DIR} INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(product plumbline_hdf5)
