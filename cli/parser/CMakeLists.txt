find_package(CLI11 REQUIRED)

plumbline_add_library(USES support PRIVATE CLI11::CLI11 PROFILE cold)
