#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "tests/test_kernels/numerics.hpp"
#include "tests/test_kernels/test_kernel.hpp"

// The direct sums and integrators from which the held-out kernels are built.
namespace plumbline::test::held_out {

using std::size_t;

/// A problem in the kernel's number type.
template <class Real>
struct System {
  std::vector<BasicBody<Real>> bodies;
  Real g;
  Real eps2;
  bool potential_requested;

  size_t size() const { return bodies.size(); }
};

template <class Real>
using FieldValues = std::vector<FieldValue<Real>>;

template <class To, class From>
BasicBody<To> convert_body(const BasicBody<From>& body) {
  return {convert_vector<To>(body.position), convert_vector<To>(body.velocity), static_cast<To>(body.mass)};
}

template <class Real>
System<Real> load_system(const Problem& problem) {
  System<Real> system{.g = static_cast<Real>(problem.law.g),
                      .eps2 = static_cast<Real>(problem.law.eps2),
                      .potential_requested = problem.potential_requested};
  for (const Body& body : problem.bodies) system.bodies.push_back(convert_body<Real>(body));
  return system;
}

template <class Real>
Real compute_inverse_distance(const Vector3<Real>& offset, Real eps2) {
  return 1 / std::sqrt(dot(offset, offset) + eps2);
}

template <class Real>
FieldValue<Real> compute_term_from_rsqrt(const Vector3<Real>& offset, Real mass, Real rsqrt) {
  const Real potential_factor = mass * rsqrt;
  return {(potential_factor * rsqrt * rsqrt) * offset, -potential_factor};
}

template <class Real>
FieldValue<Real> compute_term(const Vector3<Real>& offset, Real mass, Real eps2) {
  return compute_term_from_rsqrt(offset, mass, compute_inverse_distance(offset, eps2));
}

/// For each target, sums evaluate_term(target, source, offset) over all other bodies that have mass.
template <class Real, class Term>
FieldValues<Real> sum_terms(const System<Real>& system, Term evaluate_term) {
  FieldValues<Real> field(system.size());
  for (size_t j = 0; j < system.size(); ++j) {
    if (system.bodies[j].mass == 0) continue;
    for (size_t i = 0; i < system.size(); ++i) {
      if (i != j) field[i] += evaluate_term(i, j, system.bodies[j].position - system.bodies[i].position);
    }
  }
  return field;
}

template <class Real>
FieldValues<Real> compute_direct_sum(const System<Real>& system) {
  return sum_terms(system, [&](size_t, size_t j, const auto& offset) {
    return compute_term(offset, system.bodies[j].mass, system.eps2);
  });
}

/// Evaluates each pair once, in square tiles. A tile is omitted if is_skipped(its first column) is true.
template <class Real, class Predicate>
FieldValues<Real> sum_with_third_law(const System<Real>& system, size_t tile_size, Predicate is_skipped) {
  const auto& bodies = system.bodies;
  FieldValues<Real> field(bodies.size());
  for (size_t row = 0; row < bodies.size(); row += tile_size) {
    for (size_t column = row; column < bodies.size(); column += tile_size) {
      if (is_skipped(column)) continue;
      for (size_t i = row; i < std::min(row + tile_size, bodies.size()); ++i) {
        for (size_t j = std::max(column, i + 1); j < std::min(column + tile_size, bodies.size()); ++j) {
          if (bodies[i].mass == 0 && bodies[j].mass == 0) continue;
          const auto offset = bodies[j].position - bodies[i].position;
          const Real rsqrt = compute_inverse_distance(offset, system.eps2);
          field[i] += compute_term_from_rsqrt(offset, bodies[j].mass, rsqrt);
          field[j] += compute_term_from_rsqrt(-offset, bodies[i].mass, rsqrt);
        }
      }
    }
  }
  return field;
}

/// Calls `compute_field` with the bodies in ascending order of `get_key`, and restores the original order.
template <class Real, class Key, class Sum>
FieldValues<Real> sum_in_sorted_order(const System<Real>& system, Key get_key, Sum compute_field) {
  std::vector<size_t> order(system.size());
  std::iota(order.begin(), order.end(), size_t{0});
  std::ranges::stable_sort(order, {}, [&](size_t i) { return get_key(system.bodies[i]); });
  System<Real> sorted_system = system;
  for (size_t i = 0; i < system.size(); ++i) sorted_system.bodies[i] = system.bodies[order[i]];
  const FieldValues<Real> sorted_field = compute_field(sorted_system);
  FieldValues<Real> field(system.size());
  for (size_t i = 0; i < system.size(); ++i) field[order[i]] = sorted_field[i];
  return field;
}

template <class Real>
void apply_kick(System<Real>& system, const FieldValues<Real>& field, Real dt) {
  for (size_t i = 0; i < system.size(); ++i)
    system.bodies[i].velocity += dt * (system.g * field[i].acceleration);
}

template <class Real>
void apply_drift(System<Real>& system, Real dt) {
  for (auto& body : system.bodies) body.position += dt * body.velocity;
}

/// Leapfrog steps in which consecutive half kicks are merged. `field` is that of `system`, on entry and on
/// return.
template <class Real>
void run_merged_leapfrog(System<Real>& system, FieldValues<Real>& field, Real dt, size_t step_count) {
  for (size_t step = 0; step < step_count; ++step) {
    apply_kick(system, field, step == 0 ? dt / 2 : dt);
    apply_drift(system, dt);
    field = compute_direct_sum(system);
  }
  if (step_count > 0) apply_kick(system, field, dt / 2);
}

/// A kernel that declares a potential and determinism, and calls compute_field(system). Copies of the kernel
/// do not share state.
template <class Real, class Sum>
TestKernel make_force_kernel(const std::string& name, Sum compute_field) {
  TestKernel kernel{
      .name = name,
      .contract = {.precision = type_precision<Real>, .potential = true, .deterministic = true}};
  kernel.forces = [compute_field](const Problem& problem, Field& field) mutable {
    System<Real> system = load_system<Real>(problem);
    const FieldValues<Real> values = compute_field(system);
    for (size_t i = 0; i < system.size(); ++i) {
      field.acceleration[i] = convert_vector<double>(system.g * values[i].acceleration);
      if (system.potential_requested) field.potential[i] = system.g * values[i].potential;
    }
  };
  return kernel;
}

/// A kernel with correct forces, whose steps call advance_system(system, dt, step_count).
template <class Real, class Advance>
TestKernel make_step_kernel(const std::string& name, Scheme scheme, Advance advance_system) {
  TestKernel kernel = make_force_kernel<Real>(std::move(name), compute_direct_sum<Real>);
  kernel.contract.scheme = scheme;
  kernel.steps = [advance_system](Problem& problem, const StepParameters& parameters) mutable {
    System<Real> system = load_system<Real>(problem);
    advance_system(system, static_cast<Real>(parameters.dt), static_cast<size_t>(parameters.step_count));
    for (size_t i = 0; i < system.size(); ++i) problem.bodies[i] = convert_body<double>(system.bodies[i]);
  };
  return kernel;
}

/// Faults that depend on the input of one call.
std::vector<TestKernel> list_force_faults();

/// Faults that depend on previous calls, and faults of the time step.
std::vector<TestKernel> list_stateful_faults();

}  // namespace plumbline::test::held_out
