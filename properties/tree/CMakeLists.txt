plumbline_add_library(USES properties/checks)
