plumbline_add_tests(USES simulators/gen/assembler)
