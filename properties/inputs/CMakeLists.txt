find_package(rapidcheck REQUIRED)
plumbline_add_library(USES properties/validation PRIVATE rapidcheck)
