plumbline_add_library(USES oracle PRIVATE hwy::hwy)
