plumbline_add_tests(USES reports)
