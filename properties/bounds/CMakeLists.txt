plumbline_add_library(USES oracle/softened)
