plumbline_add_subdirectories()
plumbline_add_tests(USES simulators/cuda/translator tests/simulators/cuda/fixtures RUNS plumbline_worker_cuda)
plumbline_add_cuda_lint(cuda_simulator_test_kernels kernels/faults.cu kernels/idioms.cu kernels/rules.cu)

file(GLOB programs CONFIGURE_DEPENDS programs/*.cu)
plumbline_add_cuda_lint(cuda_test_programs ${programs})
