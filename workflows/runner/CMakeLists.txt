plumbline_add_library(USES backends/worker properties/suite reports PROFILE cold)
