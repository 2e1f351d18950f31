find_package(nlohmann_json REQUIRED)

# A plugin that is built against the header of 0.1.0.
add_library(plugin_0_1_0 MODULE 0.1.0/examples/plugin/kernel.c)
target_include_directories(plugin_0_1_0 PRIVATE 0.1.0/include)
target_compile_options(plugin_0_1_0 PRIVATE -fno-sanitize=all)
target_link_libraries(plugin_0_1_0 PRIVATE m)

plumbline_add_tests(LINKS nlohmann_json::nlohmann_json RUNS product plugin_0_1_0)
target_compile_definitions(compatibility_test PRIVATE PLUMBLINE_PLUGIN_0_1_0="$<TARGET_FILE:plugin_0_1_0>")
