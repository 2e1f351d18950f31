plumbline_add_tests(USES golden oracle/multiprecision)
