plumbline_add_library(USES cli/arguments golden workflows/oracle PROFILE cold)
