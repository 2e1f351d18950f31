plumbline_add_tests(USES backends/worker properties/suite RUNS plumbline_worker_plugin)

# This target is never built. It adds the example to compile_commands.json, for editors and clang-tidy.
add_library(plugin_example OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/plugin/kernel.c)
target_include_directories(plugin_example PRIVATE ${PROJECT_SOURCE_DIR}/include)
