#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "properties/execution/kernel_under_test.hpp"
#include "properties/execution/suite_config.hpp"

namespace plumbline::properties {

/// A property of the kernel's contract or of the run that a check can require. capabilities.cpp has one table
/// row for each. A kernel without a scheme is stepped with default_scheme, composed from its forces.
enum class Capability {
  direct_sum,  ///< A direct sum, or a tree that computes one at theta = 0.
  tree,
  snapshot,  ///< The user supplied a snapshot.
  potential,
  determinism,
  variable_masses,
  massless_bodies,
  variable_step_length,
  convergent_steps,  ///< The steps approximate attractive, undamped motion.
  reversible_steps,
  uniform_precision,  ///< The state is stored in the working precision.
};

class CapabilitySet {
 public:
  constexpr CapabilitySet() = default;
  constexpr CapabilitySet(std::initializer_list<Capability> capabilities) {
    for (const Capability capability : capabilities) insert(capability);
  }

  constexpr void insert(Capability capability) { bits_ |= get_mask(capability); }
  constexpr bool contains(Capability capability) const { return (bits_ & get_mask(capability)) != 0; }

 private:
  static constexpr std::uint64_t get_mask(Capability capability) {
    return std::uint64_t{1} << std::to_underlying(capability);
  }

  std::uint64_t bits_ = 0;
};

CapabilitySet collect_capabilities(const KernelUnderTest& kernel, const SuiteConfig& config);

struct RequirementMatch {
  bool is_applicable = true;     ///< If false, the check is omitted from the report.
  std::string_view skip_reason;  ///< If not empty, the check is reported as skipped.
};

/// If several requirements are missing, the first in enumerator order gives the skip reason.
RequirementMatch match_requirements(CapabilitySet requirements, CapabilitySet capabilities);

/// Whether the kernel's steps are attractive and undamped, like those of the golden trajectories.
bool has_conservative_steps(const Contract& contract);

}  // namespace plumbline::properties
