// The correct held-out kernels.
#include "tests/test_kernels/held_out.hpp"
#include "tests/test_kernels/held_out_builders.hpp"

namespace plumbline::test {
namespace {

using namespace held_out;

/// Evaluates each pair once, in tiles of 24, with the masses premultiplied by G.
FieldValues<float> sum_with_premultiplied_masses(System<float>& system) {
  for (auto& body : system.bodies) body.mass *= system.g;
  system.g = 1;
  return sum_with_third_law(system, 24, [](size_t) { return false; });
}

void add_compensated(float& sum, float& compensation, float term) {
  const float corrected_term = term - compensation;
  const float next_sum = sum + corrected_term;
  compensation = (next_sum - sum) - corrected_term;
  sum = next_sum;
}

FieldValues<float> compute_kahan_sum(const System<float>& system) {
  FieldValues<float> sums(system.size());
  FieldValues<float> compensations(system.size());
  sum_terms(system, [&](size_t i, size_t j, const auto& offset) {
    const FieldValue<float> term = compute_term(offset, system.bodies[j].mass, system.eps2);
    for (size_t axis = 0; axis < 3; ++axis) {
      add_compensated(sums[i].acceleration[axis], compensations[i].acceleration[axis],
                      term.acceleration[axis]);
    }
    add_compensated(sums[i].potential, compensations[i].potential, term.potential);
    return FieldValue<float>{};
  });
  return sums;
}

FieldValues<float> compute_kahan_sum_by_mass(const System<float>& system) {
  return sum_in_sorted_order(system, [](const auto& body) { return body.mass; }, compute_kahan_sum);
}

/// Multiplies a unit vector by m / r^2. r comes from hypot, with the softening length as a fourth coordinate.
FieldValues<double> sum_with_hypot(const System<double>& system) {
  const double eps = std::sqrt(system.eps2);
  return sum_terms(system, [&](size_t, size_t j, const Vec3& offset) {
    const double r = std::hypot(std::hypot(offset.x, offset.y), std::hypot(offset.z, eps));
    const double potential_factor = system.bodies[j].mass / r;
    return FieldValue<double>{(potential_factor / r) * Vec3{offset.x / r, offset.y / r, offset.z / r},
                              -potential_factor};
  });
}

/// Uses pow(), and starts at another source in each call, as a work-stealing scheduler might.
struct RotatingPowSum {
  size_t call_count = 0;

  FieldValues<float> operator()(System<float>& system) {
    if (system.bodies.empty()) return {};
    const auto shift = static_cast<std::ptrdiff_t>(37 * call_count++ % system.size());
    std::ranges::rotate(system.bodies, system.bodies.begin() + shift);
    FieldValues<float> field = sum_terms(system, [&](size_t, size_t j, const auto& offset) {
      const float s2 = dot(offset, offset) + system.eps2;
      const float mass = system.bodies[j].mass;
      return FieldValue<float>{(mass * std::pow(s2, -1.5F)) * offset,
                               system.potential_requested ? -mass * std::pow(s2, -0.5F) : 0};
    });
    std::ranges::rotate(field, field.end() - shift);
    return field;
  }
};

/// Uses double precision except for the rsqrt, whose argument is first scaled into the range of a float.
FieldValues<double> sum_with_scaled_float_rsqrt(const System<double>& system) {
  return sum_terms(system, [&](size_t, size_t j, const Vec3& offset) {
    const double s2 = dot(offset, offset) + system.eps2;
    const int half_exponent = std::isnormal(s2) ? std::ilogb(s2) / 2 : 0;
    const float rsqrt = 1 / std::sqrt(static_cast<float>(std::ldexp(s2, -2 * half_exponent)));
    return compute_term_from_rsqrt(offset, system.bodies[j].mass,
                                   std::ldexp(static_cast<double>(rsqrt), -half_exponent));
  });
}

/// Merges half kicks, and reuses the previous call's accelerations if the bodies and softening are unchanged.
struct CachingLeapfrog {
  System<double> previous_system{};
  FieldValues<double> field;

  void operator()(System<double>& system, double dt, size_t step_count) {
    if (system.bodies != previous_system.bodies || system.eps2 != previous_system.eps2) {
      field = compute_direct_sum(system);
    }
    run_merged_leapfrog(system, field, dt, step_count);
    previous_system = system;
  }
};

}  // namespace

std::vector<TestKernel> list_correct_held_out_kernels() {
  TestKernel hypot_kernel = make_force_kernel<double>("hypot-unit-vector", sum_with_hypot);
  hypot_kernel.contract.rsqrt_ulps = 4;
  TestKernel rotating_kernel = make_force_kernel<float>("rotating-pow", RotatingPowSum{});
  rotating_kernel.contract.deterministic = false;
  TestKernel mixed_precision_kernel =
      make_force_kernel<double>("scaled-float-root", sum_with_scaled_float_rsqrt);
  mixed_precision_kernel.contract.root_precision = Precision::f32;
  return {make_force_kernel<float>("third-law-folded-g", sum_with_premultiplied_masses),
          make_force_kernel<float>("sorted-kahan", compute_kahan_sum_by_mass),
          hypot_kernel,
          rotating_kernel,
          mixed_precision_kernel,
          make_step_kernel<double>("carried-leapfrog", Scheme::leapfrog, CachingLeapfrog{})};
}

}  // namespace plumbline::test
