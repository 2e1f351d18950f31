plumbline_add_tests(USES tests/backends/device/fixture RUNS plumbline)
if(TARGET plumbline_worker_glsl)
  add_dependencies(backends_glsl_test plumbline_worker_glsl)
endif()
