#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "model/kernel.hpp"
#include "oracle/forces.hpp"
#include "oracle/softened/field.hpp"

// The worst-case rounding error of a direct sum in any order; see docs/tolerances.md.
namespace plumbline::properties {

/// The maximum absolute error of each output of one body.
using Bound = oracle::Magnitudes;

/// The reference field at one body, with the error that the contract allows.
struct ExpectedValue {
  std::size_t body = 0;
  oracle::Force force;
  Bound bound;
  oracle::Magnitudes magnitude;  ///< The sum of the magnitudes of the terms.
  /// The sum of 2 G m / s^3. To first order, moving each source by at most d relative to the body changes the
  /// acceleration by at most this times d.
  double lipschitz_bound = 0;
};

/// The O(N) part of an ExpectedValue. It depends on the contract only through the working precision.
struct ReferenceValue {
  std::size_t body = 0;
  oracle::Force force;
  oracle::Magnitudes magnitude;
  Bound summation_error;  ///< For adding the terms in any order.
  double lipschitz_bound = 0;
};

/// The number of bodies with a nonzero mass.
std::size_t count_sources(const Bodies& bodies);

/// Sets summation_error and lipschitz_bound from `body` and `magnitude`, with one pass over the sources.
void compute_summation_errors(std::span<ReferenceValue> references, const Bodies& bodies,
                              const oracle::SoftenedLaw& law, Precision precision);

/// One element per target.
std::vector<ReferenceValue> compute_references(const Problem& problem, Precision precision,
                                               std::span<const std::size_t> targets);

/// One element per reference. The problem must be exactly representable in the contract's working precision.
std::vector<ExpectedValue> compute_bounds(std::span<const ReferenceValue> references, const Problem& problem,
                                          const Contract& contract);

/// One element per target.
std::vector<ExpectedValue> compute_expected_values(const Problem& problem, const Contract& contract,
                                                   std::span<const std::size_t> targets);

/// One element per body.
std::vector<ExpectedValue> compute_expected_values(const Problem& problem, const Contract& contract);

/// The maximum of each component of the sum of m a over all bodies, which is exactly 0 without rounding.
/// `extra_relative_tolerance` is an additional error of every term. It takes O(N log N) time.
double compute_net_force_bound(const Problem& problem, const Contract& contract,
                               double extra_relative_tolerance);

/// Whether every coordinate difference and every r^2 + eps^2 is exact in `precision`, in any evaluation
/// order.
bool has_exact_distances(const Problem& problem, Precision precision);

/// actual - expected, without rounding `expected` first.
inline double compute_error(double actual, const oracle::DoubleDouble& expected) {
  return (actual - expected.hi) - expected.lo;
}

inline Vec3 compute_error(const Vec3& actual, const Vector3<oracle::DoubleDouble>& expected) {
  return {compute_error(actual.x, expected.x), compute_error(actual.y, expected.y),
          compute_error(actual.z, expected.z)};
}

inline Vec3 round_to_double(const Vector3<oracle::DoubleDouble>& vector) {
  return oracle::convert_vector<double>(vector);
}

/// |error| / bound. A non-finite error or a NaN bound gives infinity. Otherwise an error of 0 gives 0.
double compute_error_ratio(double error, double bound);

}  // namespace plumbline::properties
