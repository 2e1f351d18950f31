plumbline_add_tests(USES snapshots)
if(TARGET plumbline_hdf5)
  add_subdirectory(hdf5)
else()
  # libhdf5 is optional for the build, but a test run without it must fail.
  add_test(NAME GadgetHdf5Reader.RequiresLibhdf5 COMMAND ${CMAKE_COMMAND} -E false)
  set_tests_properties(GadgetHdf5Reader.RequiresLibhdf5 PROPERTIES LABELS snapshots)
endif()
