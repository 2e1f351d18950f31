plumbline_add_tests(USES golden snapshots RUNS product)

# Never built: it puts the kernels into compile_commands.json.
add_library(cli_test_kernel OBJECT EXCLUDE_FROM_ALL kernel.c float_kernel.c)
target_link_libraries(cli_test_kernel PRIVATE Plumbline::kernel)
plumbline_add_cuda_lint(cli_test_cuda_kernel one_block.cu)
