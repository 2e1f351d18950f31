plumbline_add_tests(USES model)
