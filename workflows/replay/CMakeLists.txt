plumbline_add_library(USES workflows/baseline workflows/runner)
