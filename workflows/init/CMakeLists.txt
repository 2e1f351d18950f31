plumbline_add_library(USES backends/device PROFILE cold)
