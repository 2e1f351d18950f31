plumbline_add_library(USES backends/toolchain)
