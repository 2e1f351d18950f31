plumbline_add_tests(USES golden)
