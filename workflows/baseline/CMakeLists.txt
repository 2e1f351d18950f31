plumbline_add_library(USES backends/manifest reports PROFILE cold)
