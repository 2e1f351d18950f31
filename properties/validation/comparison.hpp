#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "properties/bounds/force_bounds.hpp"
#include "properties/results/check_result.hpp"

// Compares a field with the oracle's. The checks, `judge`, `bench` and the matchers all use these functions.
namespace plumbline::properties {

/// A kernel's field in Plumbline's conventions, with the error that deriving it from the kernel's output
/// adds.
struct Evaluation {
  Field field;
  double extra_relative_tolerance = 0;         ///< Relative to the sum of the magnitudes of the terms.
  std::vector<Vec3> extra_absolute_tolerance;  ///< One element per body, or empty.

  /// Includes both extra tolerances.
  Vec3 compute_acceleration_bound(const ExpectedValue& expected) const;
};

/// Converts from the contract's sign and force conventions to Plumbline's.
Field normalize_conventions(Field field, const Bodies& bodies, const Contract& contract);

/// Tracks the maximum of |error| / bound over a set of values.
struct Comparison {
  double error_ratio = 0;
  std::optional<Mismatch> worst_mismatch;  ///< Absent if every error is 0.
  /// Of the acceleration errors, each divided by the sum of the magnitudes of its terms.
  double sum_of_squares = 0;
  std::size_t sample_count = 0;  ///< The number of terms in sum_of_squares.
  /// Whether a nonzero acceleration had a bound of at most max_informative_bound_width of its magnitude.
  bool has_informative_force = false;

  bool is_within_bounds() const { return error_ratio <= 1; }

  void add(std::string_view quantity, std::optional<std::size_t> body, const oracle::DoubleDouble& expected,
           double actual, double bound);

  /// Adds three components, labeled `prefix` followed by x, y or z.
  void add(std::string_view prefix, std::optional<std::size_t> body,
           const Vector3<oracle::DoubleDouble>& expected, const Vec3& actual, const Vec3& bound);

  /// Adds a value whose Mismatch has the kind QuantityKind::potential.
  void add_potential(const ExpectedValue& expected, double actual);

  void merge(const Comparison& other);
};

/// A bound on each component of cross(arm, error), given a bound on each component of the error.
Vec3 compute_cross_product_bound(const Vec3& arm, const Vec3& bound);

/// Compares the accelerations and, if they pass, any potentials. A wrong acceleration is easier to diagnose,
/// so it takes precedence in the report.
Comparison compare_evaluation(const Evaluation& evaluation, std::span<const ExpectedValue> expected_values);

/// Fails if any acceleration or potential is NaN or infinite.
Comparison compare_with_finite_range(const Field& field);

/// compare_evaluation for the field of a direct sum. If `expected_values` is a sample of the bodies, every
/// output must also be finite, and the net force must vanish within its bound.
Comparison compare_direct_sum(const Evaluation& evaluation, std::span<const ExpectedValue> expected_values,
                              const Problem& problem, const Contract& contract);

/// Compares the accelerations and any potentials, and reports the worst of both.
Comparison compare_all_outputs(const Field& field, std::span<const ExpectedValue> expected_values);

/// |da| / |a|, or infinity if `actual` is not finite. If the terms of `a` cancel to the rounding error of a
/// double, the divisor is the sum of their magnitudes.
double compute_relative_error(const Vec3& actual, const oracle::Force& expected);

/// compute_relative_error for each expected value.
std::vector<double> compute_relative_errors(const Field& field,
                                            std::span<const ExpectedValue> expected_values);

/// The median bound divided by the median |a|, or 0 if that median is 0 by symmetry.
double compute_relative_bound_width(std::span<const ExpectedValue> expected_values);

/// A chosen value, not a derived one: a wider bound would accept a coarse tree as a direct sum.
inline constexpr double max_informative_bound_width = 0.01;

/// If this is false, a result within the bounds is `uninformative` instead of a pass.
bool is_bound_informative(std::span<const ExpectedValue> expected_values);

}  // namespace plumbline::properties
