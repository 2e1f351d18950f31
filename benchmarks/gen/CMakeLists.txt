find_package(benchmark REQUIRED)
add_executable(gen_benchmark emulator_benchmark.cpp)
target_link_libraries(gen_benchmark PRIVATE benchmark::benchmark_main plumbline_simulators_gen_assembler
                                            plumbline_simulators_gen_emulator plumbline_tests_fixtures)
