plumbline_add_library(USES simulators/gen/isa PROFILE cold)
