#pragma once

#include "model/kernel.hpp"
#include "plumbline/core/random.hpp"
#include "properties/validation/comparison.hpp"

// Measures a kernel's reciprocal square root. With a single source each output is one pair term, so the error
// bound is a few unit roundoffs at any N.
namespace plumbline::properties {

/// Body 0 is a unit mass at the origin and G = 1. The other bodies are massless, at integer multiples of a
/// power of two, so only the reciprocal square root and a few products are rounded.
Problem make_integer_grid_problem(std::size_t body_count, Precision precision, Random& random);

/// The maximum error of the reciprocal square root in the field of such a problem, in ulps of `precision`.
/// The rounding of the subsequent products contributes up to half an ulp.
double measure_rsqrt_ulps(const Problem& problem, const Field& field,
                          std::span<const ExpectedValue> expected_values, Precision precision);

}  // namespace plumbline::properties
