plumbline_add_library(USES workflows/baseline workflows/benchmark PROFILE cold)
