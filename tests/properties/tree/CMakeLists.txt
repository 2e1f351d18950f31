plumbline_add_tests(USES properties/suite tests/test_kernels/trees)
