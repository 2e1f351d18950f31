plumbline_add_tests(USES backends/manifest RUNS kernel_sources)
