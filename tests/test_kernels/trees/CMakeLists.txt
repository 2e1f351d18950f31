plumbline_add_library(USES tests/test_kernels)
