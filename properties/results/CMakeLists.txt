plumbline_add_library(USES model)
