plumbline_add_tests(USES oracle/equations)
