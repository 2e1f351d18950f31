plumbline_add_tests(USES backends/worker properties/suite RUNS plumbline plumbline_worker_gen kernel_gen-isa)
