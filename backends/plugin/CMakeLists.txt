plumbline_add_library(USES backends/worker properties/execution PRIVATE ${CMAKE_DL_LIBS})
# A worker should load only the shared libraries that it calls, because a kernel may need other versions of them.
target_link_options(plumbline_backends_plugin INTERFACE LINKER:--as-needed)
plumbline_add_worker(plugin)
