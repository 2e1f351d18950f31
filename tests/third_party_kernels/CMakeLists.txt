plumbline_add_library(USES tests/fixtures)
