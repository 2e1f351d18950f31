find_package(Boost CONFIG REQUIRED)
find_path(MPFR_INCLUDE_DIR mpfr.h REQUIRED)
find_library(MPFR_LIBRARY mpfr REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)

plumbline_add_library(USES oracle PUBLIC Boost::headers ${MPFR_LIBRARY} ${GMP_LIBRARY} PRIVATE hwy::hwy)
target_include_directories(plumbline_oracle_multiprecision SYSTEM PUBLIC ${MPFR_INCLUDE_DIR})
