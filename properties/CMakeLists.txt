find_package(rapidcheck REQUIRED)

# The bound stands alone, so that `judge` needs neither golden files nor generators.
plumbline_library(bound FOLDERS bound PUBLIC plumbline_oracle)
set_property(SOURCE bound/term_sums.cpp PROPERTY COMPILE_OPTIONS -O3 -fno-trapping-math)

plumbline_library(properties FOLDERS . inputs checks diagnosis tree
                  PUBLIC plumbline_bound plumbline_golden PRIVATE rapidcheck)
plumbline_add_subdirectories()
