plumbline_add_tests(USES tests/backends/device/fixture RUNS plumbline)
if(TARGET plumbline_worker_opencl)
  add_dependencies(backends_opencl_test plumbline_worker_opencl)
endif()
