plumbline_add_library(USES cli/parser snapshots workflows/benchmark workflows/check PROFILE cold)
