plumbline_add_tests(USES workflows/init tests/third_party_kernels RUNS product)
target_sources(workflows_init_test PRIVATE ${PROJECT_SOURCE_DIR}/tests/backends/device/fixture.cpp)
