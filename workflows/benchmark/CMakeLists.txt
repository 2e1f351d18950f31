find_package(benchmark REQUIRED)
plumbline_add_library(USES workflows/runner PRIVATE benchmark::benchmark PROFILE cold)
