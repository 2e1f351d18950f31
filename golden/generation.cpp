#include <fmt/core.h>

#include "golden/ensemble.hpp"
#include "golden/format.hpp"
#include "model/precision.hpp"
#include "oracle/certification.hpp"
#include "oracle/stepper.hpp"
#include "oracle/taylor_integrator.hpp"
#include "support/errors.hpp"
#include "support/parallel.hpp"

namespace plumbline::golden {
namespace {

using oracle::CertifiedState;
using oracle::DoubleDouble;

constexpr int max_digit_count = 24;

template <class Number>
std::string format_vector(const Vector3<Number>& a) {
  return fmt::format("{} {} {}", a.x, a.y, a.z);
}

std::string format_input_section(const ScenarioConfig& config) {
  std::string text = fmt::format("{} {}\nname {}\nabout {}\nG {}\neps2 {}\n\nbodies {}\n# m x y z vx vy vz\n",
                                 file_magic, format_version, config.name, config.description, config.law.g,
                                 config.law.eps2, config.bodies.size());
  for (const Body& body : config.bodies) {
    text += fmt::format("{} {} {}\n", body.mass, format_vector(body.position), format_vector(body.velocity));
  }
  return text;
}

std::string generate_force_section(const ScenarioConfig& config) {
  std::string text = "\nforces\n# ax ay az potential\n";
  for (const oracle::Force& force : oracle::compute_forces(config.bodies, config.law)) {
    const auto [ax, ay, az, potential] =
        certify_force(force, force, config.bodies.size(), max_digit_count).values;
    text += fmt::format("{} {} {} {}\n", ax, ay, az, potential);
  }
  return text;
}

/// `time_label` identifies the state in the error message.
void require_certified_digit(const CertifiedState& state, const std::string& time_label) {
  if (state.digit_count >= 1) return;
  throw InputError(fmt::format(
      "the reference and perturbed runs share no significant digit at {}; reduce --steps or --until",
      time_label));
}

std::string format_invariants(const CertifiedState& state) {
  const auto& [energy, momentum, angular_momentum, center_of_mass] = state.invariants;
  return fmt::format("energy {}\nmomentum {}\nangular-momentum {}\ncentre-of-mass {}\n", energy,
                     format_vector(momentum), format_vector(angular_momentum), format_vector(center_of_mass));
}

std::string format_state(const CertifiedState& state) {
  std::string text = "# x y z vx vy vz\n";
  for (const auto& body : state.bodies) {
    text += fmt::format("{} {}\n", format_vector(body.position), format_vector(body.velocity));
  }
  return text;
}

std::string format_spreads(const SpreadByPrecision& spreads) {
  std::string text;
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    const EnsembleSpread& spread = spreads[std::to_underlying(precision)];
    text += fmt::format("spread {} {:.2e} {:.2e}\n", precision, spread.position, spread.energy);
  }
  return text;
}

std::string generate_trajectory_section(const ScenarioConfig& config, const TrajectoryConfig& trajectory) {
  oracle::CertifiedRun<DoubleDouble, oracle::Stepper> run(
      oracle::make_system<DoubleDouble>(config.bodies, config.law), trajectory.scheme, trajectory.dt);
  std::vector<SpreadByPrecision> spreads;
  if (config.bodies.size() <= max_ensemble_body_count) spreads = compute_ensemble_spreads(config, trajectory);
  std::string text = fmt::format("\ntrajectory {} {}\n", trajectory.scheme, trajectory.dt);
  for (std::size_t index = 0; index < trajectory.checkpoint_steps.size(); ++index) {
    const std::uint64_t step = trajectory.checkpoint_steps[index];
    const CertifiedState state = run.advance_to(step, max_digit_count);
    require_certified_digit(state, fmt::format("step {}", step));
    text += fmt::format("\ncheckpoint {}\n{}", step, format_invariants(state));
    if (!spreads.empty()) text += format_spreads(spreads[index]);
    if (step > 0) text += format_state(state);
  }
  return text;
}

std::string generate_reference_state_section(const ScenarioConfig& config) {
  if (config.reference_times.empty()) return {};
  oracle::CertifiedRun<DoubleDouble, oracle::TaylorIntegrator> run(
      oracle::make_system<DoubleDouble>(config.bodies, config.law));
  std::string text;
  for (const double time : config.reference_times) {
    const CertifiedState state = run.advance_to(DoubleDouble(time), max_digit_count);
    require_certified_digit(state, fmt::format("t = {}", time));
    text += fmt::format("\ntrue-state {}\n{}{}", time, format_invariants(state), format_state(state));
  }
  return text;
}

}  // namespace

std::string generate_file_text(const ScenarioConfig& config) {
  validate_config(config);
  // Checked first, so that the error does not wait for the forces and the trajectories.
  if (!config.reference_times.empty()) {
    oracle::require_series_fits_memory(config.bodies.size(), oracle::double_double_series_order,
                                       sizeof(DoubleDouble));
  }
  std::string text = format_input_section(config) + generate_force_section(config);
  std::vector<std::string> sections(config.trajectories.size() + 1);
  parallel_for(sections.size(), [&](std::size_t index) {
    sections[index] = index < config.trajectories.size()
                          ? generate_trajectory_section(config, config.trajectories[index])
                          : generate_reference_state_section(config);
  });
  for (const std::string& section : sections) text += section;
  text += '\n';
  return text + format_checksum_line(text);
}

}  // namespace plumbline::golden
