plumbline_add_library(USES model oracle/numbers PRIVATE hwy::hwy)
