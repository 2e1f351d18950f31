# Read by CPack for each generator. A .deb depends on the distribution's libraries, and contains only GCC's runtime.
if(CPACK_GENERATOR STREQUAL DEB)
  list(TRANSFORM CPACK_INSTALL_CMAKE_PROJECTS REPLACE "^ALL$" product)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, libegl1, libegl-mesa0, libgl1-mesa-dri, libomp-dev, libopengl0, oclgrind, pocl-opencl-icd")
endif()
