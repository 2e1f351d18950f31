#pragma once

#include <cmath>
#include <initializer_list>

#include "tests/test_kernels/numerics.hpp"
#include "tests/test_kernels/test_kernel.hpp"

// Functions that build the contracts, force functions and step functions of test kernels.
namespace plumbline::test {

constexpr Contract f32_contract{.precision = Precision::f32, .potential = true};
constexpr Contract f64_contract{.precision = Precision::f64, .potential = true};

inline Contract add_scheme(Contract contract, Scheme scheme) {
  contract.scheme = scheme;
  return contract;
}

std::vector<TestKernel> concatenate_kernels(std::initializer_list<std::vector<TestKernel>> lists);

/// The operands of the term for target i and source j. A test kernel modifies them before it is evaluated.
template <class Real>
struct Interaction {
  Interaction(const Problem& problem, std::size_t target, std::size_t source)
      : bodies(problem.bodies),
        body_count(bodies.size()),
        i(target),
        j(source),
        eps2(static_cast<Real>(problem.law.eps2)) {
    load_source(source);
  }

  Real compute_r2() const { return dx * dx + dy * dy + dz * dz; }
  Real compute_s2() const { return compute_r2() + eps2; }
  Real get_target_mass() const { return static_cast<Real>(bodies[i].mass); }

  void load_position(std::size_t source) {
    dx = static_cast<Real>(bodies[source].position.x) - static_cast<Real>(bodies[i].position.x);
    dy = static_cast<Real>(bodies[source].position.y) - static_cast<Real>(bodies[i].position.y);
    dz = static_cast<Real>(bodies[source].position.z) - static_cast<Real>(bodies[i].position.z);
  }

  /// Loads the position and mass of `source`, and skips the term if that is the target.
  void load_source(std::size_t source) {
    load_position(source);
    m = static_cast<Real>(bodies[source].mass);
    multiplicity = source == i ? 0 : 1;
  }

  const Bodies& bodies;
  std::size_t body_count, i, j;
  Real eps2;
  Real dx = 0, dy = 0, dz = 0;
  Real m = 0;             ///< The source's mass.
  Real multiplicity = 1;  ///< The number of times that the term is summed.
  Real rsqrt = 0;         ///< Replaces 1 / sqrt(compute_s2()) unless it is 0.
};

/// A direct sum that calls `modify_pair` on each Interaction, and accumulates in the type `Sum`.
template <class Real, class Sum = Real, class Modifier>
ForceFunction make_modified_direct_sum(Modifier modify_pair) {
  return [modify_pair](const Problem& problem, Field& field) {
    const std::size_t body_count = problem.bodies.size();
    const auto g = static_cast<Real>(problem.law.g);
    for (std::size_t i = 0; i < body_count; ++i) {
      Sum x = 0, y = 0, z = 0, potential_sum = 0;
      for (std::size_t j = 0; j < body_count; ++j) {
        Interaction<Real> pair(problem, i, j);
        modify_pair(pair);
        if (pair.multiplicity == 0 || (pair.m == 0 && i != j)) continue;
        const Real rsqrt = pair.rsqrt != 0 ? pair.rsqrt : 1 / std::sqrt(pair.compute_s2());
        const Real potential_factor = pair.multiplicity * pair.m * rsqrt;
        const Real force_factor = potential_factor * rsqrt * rsqrt;
        x += force_factor * pair.dx;
        y += force_factor * pair.dy;
        z += force_factor * pair.dz;
        potential_sum += potential_factor;
      }
      field.acceleration[i] = {g * static_cast<Real>(x), g * static_cast<Real>(y), g * static_cast<Real>(z)};
      if (problem.potential_requested) field.potential[i] = -g * static_cast<Real>(potential_sum);
    }
  };
}

/// A correct direct sum.
ForceFunction make_direct_sum(Precision precision);

/// Runs `forces` on a modified copy of the problem. The outputs of any appended bodies are discarded.
ForceFunction preprocess_input(std::function<void(Problem&)> modify_problem, ForceFunction forces);

/// Runs `forces`, and then calls `modify_output` for each body.
ForceFunction postprocess_output(ForceFunction forces,
                                 std::function<void(const Problem&, std::size_t body, Field&)> modify_output);

/// The operations of a time step, with every result rounded to one precision.
class Stepper {
 public:
  Stepper(Problem& problem, const ForceFunction& forces, Precision precision)
      : problem_(problem), forces_(forces), precision_(precision) {}

  Bodies& get_bodies() { return problem_.bodies; }
  std::vector<Vec3> compute_accelerations() const;
  void apply_kick(double dt, const std::vector<Vec3>& accelerations);
  void apply_kick(double dt) { apply_kick(dt, compute_accelerations()); }
  void apply_drift(double dt);
  void apply_damping(double factor);

  /// value + factor * rate, with the factor, the product and the sum rounded.
  Vec3 add_scaled(const Vec3& value, double factor, const Vec3& rate) const;

 private:
  Problem& problem_;
  const ForceFunction& forces_;
  Precision precision_;
};

using SingleStep = std::function<void(Stepper&, double dt)>;

/// A step function that calls `take_step` StepParameters::step_count times.
StepFunction make_step_function(Precision precision, ForceFunction forces, SingleStep take_step);

void take_kick_drift_step(Stepper& stepper, double dt);
void take_leapfrog_step(Stepper& stepper, double dt);
void take_euler_step(Stepper& stepper, double dt);

}  // namespace plumbline::test
