plumbline_add_tests(USES support/source)
