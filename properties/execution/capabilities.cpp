#include "properties/execution/capabilities.hpp"

#include <algorithm>
#include <array>

#include "properties/execution/composed_steps.hpp"

namespace plumbline::properties {
namespace {

/// A drift between two equal kicks, each evaluated at the current positions, is time-symmetric.
constexpr bool is_time_reversible(const Integrator& integrator) {
  const auto& stages = integrator.stages;
  return integrator.is_symplectic && stages.size() == 2 && !stages.back().changes_position() &&
         stages.front().kick == stages.back().kick;
}

struct CapabilityInputs {
  const KernelUnderTest& kernel;
  const Contract& contract;
  const Integrator& integrator;
  const SuiteConfig& config;
};

struct CapabilityRule {
  Capability capability;
  bool (*is_present)(const CapabilityInputs&);
  /// Reported for a check that requires the capability where it is missing. If empty, the check is omitted.
  std::string_view skip_reason;
};

using Inputs = const CapabilityInputs&;

constexpr std::array capability_rules{
    CapabilityRule{Capability::direct_sum, [](Inputs inputs) { return !inputs.contract.fixed_theta; }},
    CapabilityRule{Capability::tree, [](Inputs inputs) { return inputs.contract.method == Method::tree; }},
    CapabilityRule{Capability::snapshot, [](Inputs inputs) { return inputs.config.snapshot.has_value(); }},
    CapabilityRule{Capability::potential, [](Inputs inputs) { return inputs.kernel.computes_potential(); },
                   "the contract does not declare potential = true"},
    CapabilityRule{Capability::determinism, [](Inputs inputs) { return inputs.contract.deterministic; },
                   "the contract does not declare deterministic = true"},
    CapabilityRule{Capability::variable_masses, [](Inputs inputs) { return !inputs.contract.fixed_mass; },
                   "the contract declares fixed_mass"},
    CapabilityRule{Capability::massless_bodies,
                   [](Inputs inputs) { return inputs.kernel.get_domain().allows_massless(); },
                   "the contract excludes massless bodies"},
    CapabilityRule{Capability::variable_step_length, [](Inputs inputs) { return !inputs.contract.fixed_dt; },
                   "the contract declares fixed_dt"},
    CapabilityRule{
        Capability::convergent_steps,
        [](Inputs inputs) { return inputs.integrator.order > 0 && has_conservative_steps(inputs.contract); },
        "the kernel's step does not approximate attractive, undamped motion"},
    CapabilityRule{
        Capability::reversible_steps,
        [](Inputs inputs) { return is_time_reversible(inputs.integrator) && inputs.contract.damping == 1; },
        "the kernel's step is not time-reversible"},
    CapabilityRule{
        Capability::uniform_precision,
        [](Inputs inputs) { return get_working_precision(inputs.contract) == inputs.contract.precision; },
        "the contract's precision is higher than its arithmetic"},
};
static_assert(std::ranges::is_sorted(capability_rules, {}, &CapabilityRule::capability));

}  // namespace

CapabilitySet collect_capabilities(const KernelUnderTest& kernel, const SuiteConfig& config) {
  const Contract& contract = kernel.get_contract();
  const CapabilityInputs inputs{kernel, contract, get_integrator(contract.scheme.value_or(default_scheme)),
                                config};
  CapabilitySet capabilities;
  for (const CapabilityRule& rule : capability_rules) {
    if (rule.is_present(inputs)) capabilities.insert(rule.capability);
  }
  return capabilities;
}

RequirementMatch match_requirements(CapabilitySet requirements, CapabilitySet capabilities) {
  RequirementMatch match;
  for (const CapabilityRule& rule : capability_rules) {
    if (!requirements.contains(rule.capability) || capabilities.contains(rule.capability)) continue;
    if (rule.skip_reason.empty()) match.is_applicable = false;
    if (match.skip_reason.empty()) match.skip_reason = rule.skip_reason;
  }
  return match;
}

bool has_conservative_steps(const Contract& contract) {
  return !contract.scheme || (contract.damping == 1 && contract.sign == ForceSign::attractive);
}

}  // namespace plumbline::properties
