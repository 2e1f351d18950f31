plumbline_add_library(USES workflows/replay PROFILE cold)
