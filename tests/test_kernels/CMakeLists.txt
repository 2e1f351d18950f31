# Correct and faulty kernels that test the checks. They run in the test process, and are built with optimization.
plumbline_add_library(USES model)
add_subdirectory(trees)
