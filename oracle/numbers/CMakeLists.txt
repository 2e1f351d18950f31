plumbline_add_library(USES support)
