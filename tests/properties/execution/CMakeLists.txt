plumbline_add_tests(USES properties/execution)
