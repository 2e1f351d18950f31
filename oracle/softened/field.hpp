#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "oracle/forces.hpp"
#include "oracle/softened/law.hpp"

// The field at selected bodies under any SoftenedLaw, bit-identical for any CPU and thread count. The sums in
// double precision do not copy the bodies, which may fill most of the memory.
namespace plumbline::oracle {

/// A non-negative value for each acceleration component and for the potential.
struct Magnitudes {
  Vec3 acceleration;
  double potential = 0;
};

struct TermSums {
  Force force;
  Magnitudes magnitude;         ///< The sum of min(cap, |term|) over all sources.
  Magnitudes spline_magnitude;  ///< The sum of |term| over the sources inside the spline's support.
  double lipschitz_bound = 0;   ///< The sum of compute_lipschitz_bound over all sources.
};

/// An upper bound on the error of compute_double_field, in units of 2^-53 times TermSums::magnitude: 64 for
/// the uncompensated sum of a block and 32 for a term. Terms inside the spline add spline_term_roundoffs.
inline constexpr double double_field_roundoffs = 96;

/// Sums the pair terms at `targets` in compensated double precision. `caps` limits each term's contribution
/// to TermSums::magnitude; it has one element per target, or is empty for no limit. Coincident bodies without
/// softening give non-finite sums.
std::vector<TermSums> sum_terms_with_caps(const Bodies& bodies, const SoftenedLaw& law,
                                          std::span<const std::size_t> targets,
                                          std::span<const Magnitudes> caps);

/// sum_terms_with_caps without caps; four times as fast as compute_forces. Throws InputError if a sum is not
/// finite, for example because a target coincides with a source without softening.
std::vector<TermSums> compute_double_field(const Bodies& bodies, const SoftenedLaw& law,
                                           std::span<const std::size_t> targets);

/// The field at `targets` in double-double. It is as fast as compute_forces for Plummer's law with the same
/// softening length for all bodies, and otherwise 30 times slower.
std::vector<Force> compute_double_double_field(const Bodies& bodies, const SoftenedLaw& law,
                                               std::span<const std::size_t> targets);

/// Whether compute_double_double_field takes at most a few seconds and little memory.
bool is_double_double_field_within_budget(std::size_t body_count, const SoftenedLaw& law,
                                          std::size_t target_count);

}  // namespace plumbline::oracle
