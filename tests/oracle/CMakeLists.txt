plumbline_add_tests(USES golden)
plumbline_add_subdirectories()
