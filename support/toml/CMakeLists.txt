find_package(tomlplusplus REQUIRED)
plumbline_add_library(USES support PRIVATE tomlplusplus::tomlplusplus)
