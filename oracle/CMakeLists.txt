find_package(hwy REQUIRED)

# Instruction sets without a fused multiply-add are no faster than the portable code, and vectors whose size is
# known only at run time cannot be members of a struct.
add_compile_definitions(
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

add_subdirectory(numbers)
add_subdirectory(equations)
add_subdirectory(simd)

plumbline_add_library(USES oracle/simd)

add_subdirectory(multiprecision)
add_subdirectory(softened)
