// Correct kernels with many different formulas, summation orders and schemes. None may fail for any seed.
#include <algorithm>
#include <array>
#include <ranges>

#include "tests/test_kernels/kernel_builders.hpp"

namespace plumbline::test {
namespace {

/// The three components of the acceleration, then the magnitude of the potential.
template <class Real>
using Term = std::array<Real, 4>;

template <class Real>
Term<Real> operator+(const Term<Real>& a, const Term<Real>& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
}

template <class Real>
Term<Real> make_term(const Interaction<Real>& pair, Real force_factor, Real potential_factor) {
  return {force_factor * pair.dx, force_factor * pair.dy, force_factor * pair.dz, potential_factor};
}

// Equivalent formulas for one term, including G.
constexpr auto evaluate_by_cube = [](const auto& pair, auto g) {
  const auto s = std::sqrt(pair.compute_s2());
  return make_term(pair, g * pair.m / (s * s * s), g * pair.m / s);
};
constexpr auto evaluate_by_sixth_power = [](const auto& pair, auto g) {
  const auto s2 = pair.compute_s2();
  return make_term(pair, pair.m * (1 / std::sqrt(s2 * s2 * s2)) * g, g * pair.m / std::sqrt(s2));
};
constexpr auto evaluate_by_force = [](const auto& pair, auto g) {
  const auto s2 = pair.compute_s2();
  const auto force = g * pair.get_target_mass() * pair.m / (s2 * std::sqrt(s2));
  return make_term(pair, force / pair.get_target_mass(), g * pair.m / std::sqrt(s2));
};

// Summation orders. Each may overwrite `terms`.
constexpr auto sum_backward = []<class Real>(std::vector<Term<Real>>& terms) {
  Term<Real> sum{};
  for (const Term<Real>& term : std::views::reverse(terms)) sum = sum + term;
  return sum;
};
constexpr auto sum_pairwise = []<class Real>(std::vector<Term<Real>>& terms) {
  for (std::size_t stride = 1; stride < terms.size(); stride *= 2) {
    for (std::size_t k = 0; k + stride < terms.size(); k += 2 * stride)
      terms[k] = terms[k] + terms[k + stride];
  }
  return terms.empty() ? Term<Real>{} : terms[0];
};
constexpr auto sum_in_lanes = []<class Real>(std::vector<Term<Real>>& terms) {
  std::vector<Term<Real>> lanes(8);
  for (std::size_t k = 0; k < terms.size(); ++k) lanes[k % 8] = lanes[k % 8] + terms[k];
  return sum_pairwise(lanes);
};
// The worst order: every addition is rounded at the magnitude of the largest term.
constexpr auto sum_largest_first = []<class Real>(std::vector<Term<Real>>& terms) {
  const auto get_x_magnitude = [](const Term<Real>& term) { return std::abs(term[0]); };
  if (!terms.empty()) std::swap(*std::ranges::max_element(terms, {}, get_x_magnitude), terms.back());
  return sum_backward(terms);
};

template <class Real, class Formula, class Summation>
ForceFunction make_ordered_sum(Formula evaluate_term, Summation sum_terms) {
  return [=](const Problem& problem, Field& field) {
    const Bodies& bodies = problem.bodies;
    std::vector<std::size_t> sources;
    for (std::size_t j = 0; j < bodies.size(); ++j) {
      if (bodies[j].mass > 0) sources.push_back(j);
    }
    std::vector<Term<Real>> terms;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      terms.resize(sources.size() - (bodies[i].mass > 0 ? 1 : 0));
      auto next_term = terms.begin();
      for (const std::size_t j : sources) {
        if (j != i)
          *next_term++ = evaluate_term(Interaction<Real>(problem, i, j), static_cast<Real>(problem.law.g));
      }
      const Term<Real> sum = sum_terms(terms);
      field.acceleration[i] = {sum[0], sum[1], sum[2]};
      if (problem.potential_requested) field.potential[i] = -sum[3];
    }
  };
}

/// A direct sum with a custom rsqrt. Massless sources skip it, because a slow rsqrt would dominate a sweep.
template <class Real, class Rsqrt>
ForceFunction make_custom_rsqrt_sum(Rsqrt compute_rsqrt) {
  return make_modified_direct_sum<Real>([compute_rsqrt](auto& pair) {
    if (pair.m != 0) pair.rsqrt = compute_rsqrt(pair.compute_s2());
  });
}

Contract declare_rsqrt_ulps(Contract contract, double ulps) {
  contract.rsqrt_ulps = ulps;
  return contract;
}

/// Kick-drift steps that evaluate each pair once and add its term directly to both velocities.
void advance_with_third_law(Problem& problem, const StepParameters& parameters) {
  Bodies& bodies = problem.bodies;
  for (std::uint64_t step = 0; step < parameters.step_count; ++step) {
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      for (std::size_t j = i + 1; j < bodies.size(); ++j) {
        if (bodies[i].mass == 0 && bodies[j].mass == 0) continue;
        const Interaction<double> pair(problem, i, j);
        const double s2 = pair.compute_s2();
        const Vec3 kick_per_mass =
            problem.law.g / (s2 * std::sqrt(s2)) * parameters.dt * Vec3{pair.dx, pair.dy, pair.dz};
        bodies[i].velocity += bodies[j].mass * kick_per_mass;
        bodies[j].velocity -= bodies[i].mass * kick_per_mass;
      }
    }
    for (Body& body : bodies) body.position += parameters.dt * body.velocity;
  }
}

void take_taylor_step(Stepper& stepper, double dt) {
  const std::vector<Vec3> accelerations = stepper.compute_accelerations();
  stepper.apply_drift(dt);
  Bodies& bodies = stepper.get_bodies();
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    bodies[i].position = stepper.add_scaled(bodies[i].position, dt * dt / 2, accelerations[i]);
  }
  stepper.apply_kick(dt, accelerations);
}

void take_damped_step(Stepper& stepper, double dt) {
  stepper.apply_kick(dt);
  stepper.apply_damping(0.995);
  stepper.apply_drift(dt);
}

void set_fixed_constants(Problem& problem) {
  problem.law.g = 6.674e-3F;
  problem.law.eps2 = 0.05F * 0.05F;
}

std::vector<TestKernel> list_summation_variants() {
  return {
      {"plain-f32",
       {.precision = Precision::f32, .potential = true, .deterministic = true},
       make_direct_sum(Precision::f32)},
      {"plain-f64", declare_rsqrt_ulps(f64_contract, 1), make_direct_sum(Precision::f64)},
      {"double-sums-f32", f32_contract, make_modified_direct_sum<float, double>([](auto&) {})},
      {"double-declared-f32", f32_contract, make_ordered_sum<double>(evaluate_by_cube, sum_backward)},
      {"backwards-f32", f32_contract, make_ordered_sum<float>(evaluate_by_cube, sum_backward)},
      {"pairwise-f64", f64_contract, make_ordered_sum<double>(evaluate_by_cube, sum_pairwise)},
      {"lanes-sixth-power-f32", f32_contract, make_ordered_sum<float>(evaluate_by_sixth_power, sum_in_lanes)},
      {"lanes-sixth-power-f64", f64_contract,
       make_ordered_sum<double>(evaluate_by_sixth_power, sum_in_lanes)},
      {"largest-first-f32", f32_contract, make_ordered_sum<float>(evaluate_by_cube, sum_largest_first)},
      {"largest-first-f64", f64_contract, make_ordered_sum<double>(evaluate_by_cube, sum_largest_first)},
      {"force-over-mass-f32",
       {.precision = Precision::f32, .potential = true, .n_max = 2100, .needs_mass = true},
       make_ordered_sum<float>(evaluate_by_force, sum_backward)},
  };
}

std::vector<TestKernel> list_rsqrt_variants() {
  return {
      {"root-rounded-up-f32", f32_contract,
       make_custom_rsqrt_sum<float>([](float s2) { return compute_offset_rsqrt(s2, 1); })},
      {"root-8-ulps-declared-f32", declare_rsqrt_ulps(f32_contract, 8),
       make_custom_rsqrt_sum<float>([](float s2) { return compute_offset_rsqrt(s2, -7); })},
      {"estimate-and-newton-f32", declare_rsqrt_ulps(f32_contract, 3.25),
       make_custom_rsqrt_sum<float>([](float s2) { return refine_rsqrt(estimate_rsqrt(s2, 12), s2); })},
      {"float-seed-and-newton-f64", f64_contract, make_custom_rsqrt_sum<double>([](double s2) {
         return refine_rsqrt(refine_rsqrt<double>(1 / std::sqrt(static_cast<float>(s2)), s2), s2);
       })},
      {"mixed-root",
       {.precision = Precision::f64, .root_precision = Precision::f32, .potential = true},
       make_custom_rsqrt_sum<double>([](double s2) { return 1 / std::sqrt(static_cast<float>(s2)); })},
  };
}

std::vector<TestKernel> list_restricted_variants() {
  return {
      {"whole-tiles-and-self-term",
       {.precision = Precision::f32,
        .potential = true,
        .n_multiple = 64,
        .needs_softening = true,
        .self_potential = true},
       make_modified_direct_sum<float>(
           [](auto& pair) { pair.multiplicity = pair.j < pair.body_count / 64 * 64 ? 1 : 0; })},
      {"unit-masses",
       {.precision = Precision::f64, .potential = true, .n_max = 2100, .fixed_g = 1, .fixed_mass = 1},
       make_modified_direct_sum<double>([](auto& pair) { pair.m = 1; })},
  };
}

std::vector<TestKernel> list_step_variants() {
  using enum Precision;
  const ForceFunction float_forces = make_ordered_sum<float>(evaluate_by_cube, sum_in_lanes);
  const ForceFunction double_forces = make_ordered_sum<double>(evaluate_by_cube, sum_backward);
  return {
      {"kick-drift-and-forces", add_scheme(f64_contract, Scheme::kick_drift), double_forces,
       make_step_function(f64, double_forces, test::take_kick_drift_step)},
      {"leapfrog-only",
       {.precision = f32, .scheme = Scheme::leapfrog},
       nullptr,
       make_step_function(f32, float_forces, take_leapfrog_step)},
      {"euler-only",
       {.precision = f64, .scheme = Scheme::euler},
       nullptr,
       make_step_function(f64, double_forces, take_euler_step)},
      {"taylor-only",
       {.precision = f32, .scheme = Scheme::taylor2},
       nullptr,
       make_step_function(f32, float_forces, take_taylor_step)},
      {"third-law-into-velocities",
       {.precision = f64, .scheme = Scheme::kick_drift},
       nullptr,
       advance_with_third_law},
      {"damped",
       {.precision = f32, .scheme = Scheme::kick_drift, .damping = 0.995},
       nullptr,
       make_step_function(f32, float_forces, take_damped_step)},
      {"constants-in-source",
       {.precision = f32,
        .fixed_g = 6.674e-3,
        .fixed_eps2 = 0.0025,
        .fixed_dt = 0.025,
        .scheme = Scheme::leapfrog},
       nullptr,
       make_step_function(f32, preprocess_input(set_fixed_constants, float_forces),
                          [](Stepper& stepper, double) { take_leapfrog_step(stepper, 0.025); })},
  };
}

}  // namespace

std::vector<TestKernel> list_correct_kernels() {
  return concatenate_kernels(
      {list_summation_variants(), list_rsqrt_variants(), list_restricted_variants(), list_step_variants()});
}

}  // namespace plumbline::test
