add_subdirectory(mock_driver)
plumbline_add_tests(USES backends/cuda properties/suite tests/simulators/cuda/fixtures tests/third_party_kernels
                    RUNS plumbline_worker_cuda mock_cuda_driver)
set_property(SOURCE compilers_test.cpp PROPERTY COMPILE_DEFINITIONS
             PLUMBLINE_MOCK_DRIVER_DIRECTORY="${CMAKE_CURRENT_BINARY_DIR}/mock_driver")

plumbline_add_cuda_lint(cuda_test_kernels third_party_tree/adapter.cu ${PROJECT_SOURCE_DIR}/examples/cuda/nbody.cu)
