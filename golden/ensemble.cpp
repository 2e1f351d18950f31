#include "golden/ensemble.hpp"

#include <algorithm>

#include "model/contract.hpp"
#include "oracle/stepper.hpp"

namespace plumbline::golden {
namespace {

using oracle::DoubleDouble;
using Frame = oracle::Frame<DoubleDouble>;

/// The relative error of each member's G, in units of a kernel's worst-case force error.
constexpr std::array<double, 8> force_biases{0, 0, 0, 0, 1, 1, -1, -1};

struct EnsembleMember {
  Precision precision;
  oracle::Stepper<DoubleDouble> stepper;
};

std::vector<EnsembleMember> make_ensemble(const oracle::System<DoubleDouble>& system,
                                          const TrajectoryConfig& trajectory) {
  std::vector<EnsembleMember> ensemble;
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    const double unit_roundoff = get_unit_roundoff(precision);
    const double roundoff_count =
        count_acceleration_roundoffs({.precision = precision}) + static_cast<double>(system.bodies.size());
    for (const double bias : force_biases) {
      oracle::System<DoubleDouble> biased = system;
      biased.law.g += biased.law.g * (bias * roundoff_count * unit_roundoff);
      const oracle::Perturbation<DoubleDouble> perturbation(-std::ilogb(unit_roundoff), ensemble.size() + 1);
      ensemble.push_back({precision, {std::move(biased), trajectory.scheme, trajectory.dt, perturbation}});
    }
  }
  return ensemble;
}

struct Energy {
  DoubleDouble kinetic, potential;
};

Energy compute_energy(const Frame& frame) {
  Energy energy;
  for (std::size_t i = 0; i < frame.field.size(); ++i) {
    const auto& body = frame.system.bodies[i];
    energy.kinetic += body.mass * dot(body.velocity, body.velocity) * 0.5;
    energy.potential += body.mass * frame.field[i].potential * 0.5;
  }
  return energy;
}

void update_spread(EnsembleSpread& spread, const Frame& reference, const DoubleDouble& reference_energy,
                   const Frame& member) {
  for (std::size_t i = 0; i < reference.field.size(); ++i) {
    const auto offset = member.system.bodies[i].position - reference.system.bodies[i].position;
    spread.position = std::max(spread.position, norm(oracle::convert_vector<double>(offset)));
  }
  // The checks evaluate a kernel's state with the unbiased G, so the spread covers both values of G.
  const auto [kinetic, potential] = compute_energy(member);
  for (const DoubleDouble& scale : {DoubleDouble(1), reference.system.law.g / member.system.law.g}) {
    spread.energy = std::max(spread.energy, abs(kinetic + scale * potential - reference_energy).hi);
  }
}

}  // namespace

std::vector<SpreadByPrecision> compute_ensemble_spreads(const ScenarioConfig& config,
                                                        const TrajectoryConfig& trajectory) {
  const auto system = oracle::make_system<DoubleDouble>(config.bodies, config.law);
  oracle::Stepper<DoubleDouble> reference_stepper(system, trajectory.scheme, trajectory.dt);
  std::vector<EnsembleMember> ensemble = make_ensemble(system, trajectory);
  std::vector<SpreadByPrecision> checkpoint_spreads;
  SpreadByPrecision spreads;
  for (std::uint64_t step = 0; step <= trajectory.checkpoint_steps.back(); ++step) {
    const Frame& reference = reference_stepper.advance_to(step);
    const auto [kinetic, potential] = compute_energy(reference);
    for (auto& [precision, stepper] : ensemble) {
      update_spread(spreads[std::to_underlying(precision)], reference, kinetic + potential,
                    stepper.advance_to(step));
    }
    if (step == trajectory.checkpoint_steps[checkpoint_spreads.size()]) checkpoint_spreads.push_back(spreads);
  }
  return checkpoint_spreads;
}

}  // namespace plumbline::golden
