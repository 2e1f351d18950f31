plumbline_add_tests(USES workflows/replay)
