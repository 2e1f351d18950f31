plumbline_add_library(USES golden properties/bounds properties/results)
