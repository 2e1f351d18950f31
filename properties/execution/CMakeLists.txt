plumbline_add_library(USES properties/inputs)
