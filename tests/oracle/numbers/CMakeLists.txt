plumbline_add_tests(USES model oracle/numbers)
