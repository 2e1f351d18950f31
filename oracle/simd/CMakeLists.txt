plumbline_add_library(USES oracle/equations PRIVATE hwy::hwy)

# Use-after-scope instrumentation keeps vector temporaries out of registers, which makes the sums many times slower.
if(CMAKE_CXX_FLAGS_RELEASE MATCHES sanitize)
  target_compile_options(plumbline_oracle_simd PRIVATE -O2 -fno-sanitize-address-use-after-scope)
endif()
