plumbline_add_library(USES backends/manifest PROFILE cold)
