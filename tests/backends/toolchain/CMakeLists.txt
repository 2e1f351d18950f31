plumbline_add_tests(USES backends/worker RUNS kernel_cpu-reference)
