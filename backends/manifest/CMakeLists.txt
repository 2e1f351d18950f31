plumbline_add_library(USES model support/source support/toml PROFILE cold)
