plumbline_add_tests(LINKS Plumbline::testing)
