#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "oracle/equations/system.hpp"
#include "plumbline/core/bodies.hpp"

namespace plumbline::oracle {

/// The reference field at every body, bit-identical for any vector width and thread count. Massless sources
/// are skipped. Throws InputError, with the indices of the bodies, if two coincide without softening, or if a
/// value is not finite or is outside the range in docs/oracle.md.
std::vector<Force> compute_forces(const Bodies& bodies, const ForceLaw& law);

/// The reference field at the body indices `targets` only, in their order. Two bodies may coincide if neither
/// is a target.
std::vector<Force> compute_forces(const Bodies& bodies, const ForceLaw& law,
                                  std::span<const std::size_t> targets);

/// Like compute_forces, for a `law` that is not representable in doubles, such as one whose eps2 is the exact
/// square of a softening length.
std::vector<Force> compute_forces_with_precise_law(const Bodies& bodies,
                                                   const BasicForceLaw<DoubleDouble>& law,
                                                   std::span<const std::size_t> targets);

std::vector<Force> compute_forces(const System<DoubleDouble>& system, std::span<const std::size_t> targets);

/// The indices in [first, end).
std::vector<std::size_t> make_index_range(std::size_t first, std::size_t end);

/// An upper bound on the error of the field, in units of 2^-106 times Force::magnitude or the potential; see
/// docs/oracle.md.
constexpr double count_force_roundoffs(std::size_t body_count) {
  return 2048 + static_cast<double>(body_count) / 8;
}

}  // namespace plumbline::oracle
