plumbline_add_library(USES properties/tree)
