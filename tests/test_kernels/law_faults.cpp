// Kernels with a wrong pair term, for all inputs or for degenerate ones.
#include "tests/test_kernels/faults.hpp"

namespace plumbline::test {
namespace {

TestKernel make_constant_fault(const char* name, const Contract& contract, ExpectedDiagnosis expected,
                               void (*modify_law)(ForceLaw&)) {
  return make_faulty_kernel(name, contract, expected,
                            preprocess_input([=](Problem& problem) { modify_law(problem.law); },
                                             make_direct_sum(contract.precision)));
}

TestKernel make_acceleration_fault(const char* name, ExpectedDiagnosis expected,
                                   Vec3 (*transform_acceleration)(const Vec3&, const Body&)) {
  const auto modify_output = [=](const Problem& problem, std::size_t i, Field& field) {
    field.acceleration[i] = transform_acceleration(field.acceleration[i], problem.bodies[i]);
  };
  return make_faulty_kernel(name, f64_contract, expected,
                            postprocess_output(make_direct_sum(Precision::f64), modify_output));
}

TestKernel make_potential_fault(const char* name, ExpectedDiagnosis expected,
                                double (*transform_potential)(double, const Body&, const ForceLaw&)) {
  const auto modify_output = [=](const Problem& problem, std::size_t i, Field& field) {
    if (!problem.potential_requested) return;
    field.potential[i] = transform_potential(field.potential[i], problem.bodies[i], problem.law);
  };
  return make_faulty_kernel(name, f32_contract, expected,
                            postprocess_output(make_direct_sum(Precision::f32), modify_output));
}

std::vector<TestKernel> list_acceleration_faults() {
  return {
      make_acceleration_fault("repulsive", {"sign", "right under another convention"},
                              [](const Vec3& a, const Body&) { return -a; }),
      make_acceleration_fault("returns-force", {"force", "force m a"},
                              [](const Vec3& a, const Body& body) { return body.mass * a; }),
      make_acceleration_fault("halved", {"factor", "0.5 times"},
                              [](const Vec3& a, const Body&) { return 0.5 * a; }),
      make_acceleration_fault("z-copied-from-y", {"component", "only the z"},
                              [](const Vec3& a, const Body&) { return Vec3{a.x, a.y, a.y}; }),
  };
}

std::vector<TestKernel> list_term_faults() {
  return {
      make_pair_fault<float>("target-mass", {"wrong-mass", "target's mass"},
                             [](auto& pair) { pair.m = pair.get_target_mass(); }),
      make_pair_fault<double>("unit-masses", {"wrong-mass", "masses are ignored"},
                              [](auto& pair) { pair.m = 1; }),
      make_pair_fault<float>("first-mass", {"wrong-mass", "body 0"},
                             [](auto& pair) { pair.m = pair.bodies[0].mass; }),
      make_pair_fault<double>(
          "reduced-mass", {"wrong-mass", "reduced mass"},
          [](auto& pair) { pair.m *= pair.get_target_mass() / (pair.m + pair.get_target_mass()); }),
      make_pair_fault<float>("mean-pull", {"factor", "divided by N"},
                             [](auto& pair) { pair.m /= pair.body_count; }),
      make_pair_fault<float>("absolute-differences",
                             {"sign", "absolute values of the coordinate differences"},
                             [](auto& pair) {
                               pair.dx = std::abs(pair.dx);
                               pair.dy = std::abs(pair.dy);
                               pair.dz = std::abs(pair.dz);
                             }),
      make_pair_fault<float>("sum-overwritten", {"missing-sources", "all sources but the last"},
                             [](auto& pair) {
                               const std::size_t last = pair.body_count - 1;
                               if (pair.j != (pair.i == last ? last - 1 : last)) pair.multiplicity = 0;
                             }),
      make_pair_fault<double>("inverse-distance", {"power", "one power too few"},
                              [](auto& pair) { pair.m *= std::sqrt(pair.compute_s2()); }),
      make_pair_fault<float>(
          "distance-without-z", {"component", "omits z"},
          [](auto& pair) { pair.rsqrt = 1 / std::sqrt(pair.compute_s2() - pair.dz * pair.dz); }),
      make_pair_fault<double>(
          "eps-added-to-distance", {"softening", "added to the distance"},
          [](auto& pair) { pair.rsqrt = 1 / (std::sqrt(pair.compute_r2()) + std::sqrt(pair.eps2)); }),
  };
}

std::vector<TestKernel> list_constant_faults() {
  return {
      make_constant_fault("G-ignored", f64_contract, {"G", "G is ignored"}, [](ForceLaw& law) { law.g = 1; }),
      make_constant_fault("G-twice", f32_contract, {"G", "twice"}, [](ForceLaw& law) { law.g *= law.g; }),
      make_constant_fault("G-in-source", f64_contract, {"G", "G is always 6.674e-11"},
                          [](ForceLaw& law) { law.g = 6.674e-11; }),
      make_constant_fault("eps-ignored", f32_contract, {"softening", "ignored"},
                          [](ForceLaw& law) { law.eps2 = 0; }),
      make_constant_fault("eps-for-eps2", f64_contract, {"softening", "eps is added where"},
                          [](ForceLaw& law) { law.eps2 = std::sqrt(law.eps2); }),
      make_constant_fault("eps2-squared", f32_contract, {"softening", "squared again"},
                          [](ForceLaw& law) { law.eps2 *= law.eps2; }),
      make_constant_fault("eps-in-source", f32_contract, {"softening", "eps^2 is always 0.01"},
                          [](ForceLaw& law) { law.eps2 = 0.01; }),
  };
}

std::vector<TestKernel> list_potential_faults() {
  return {
      make_potential_fault("potential-self-term", {"self-term", "right under another convention"},
                           [](double potential, const Body& body, const ForceLaw& law) {
                             return law.eps2 > 0 ? potential - law.g * body.mass / std::sqrt(law.eps2)
                                                 : potential;
                           }),
      make_potential_fault("potential-positive", {"sign", "in the potential"},
                           [](double potential, const Body&, const ForceLaw&) { return -potential; }),
      make_potential_fault(
          "potential-without-G", {"G", "in the potential"},
          [](double potential, const Body&, const ForceLaw& law) { return potential / law.g; }),
      make_potential_fault("potential-halved", {"factor", "0.5 times"},
                           [](double potential, const Body&, const ForceLaw&) { return potential / 2; }),
  };
}

std::vector<TestKernel> list_degenerate_input_faults() {
  return {
      make_pair_fault<float>("self-term-unsoftened", {"zero-softening", "right only on a narrower domain"},
                             [](auto& pair) {
                               if (pair.eps2 == 0) pair.multiplicity = 1;
                             }),
      make_faulty_kernel("self-term-never-softened",
                         {.precision = Precision::f32, .potential = true, .fixed_eps2 = 0},
                         {"self-term", "with itself"},
                         make_modified_direct_sum<float>([](auto& pair) { pair.multiplicity = 1; })),
      make_acceleration_fault("divides-by-own-mass", {"zero-mass", "right only on a narrower domain"},
                              [](const Vec3& a, const Body& body) { return body.mass > 0 ? a : NAN * a; }),
      make_pair_fault<float>("massless-targets-skipped", {"zero-mass", "massless"},
                             [](auto& pair) {
                               if (pair.get_target_mass() == 0) pair.multiplicity = 0;
                             }),
      make_pair_fault<double>("self-test-by-distance", {"coincident-bodies", "coincide"},
                              [](auto& pair) {
                                if (pair.compute_r2() == 0) pair.multiplicity = 0;
                              }),
      make_pair_fault<float>("self-test-by-x", {"equal-values", "share a coordinate"},
                             [](auto& pair) {
                               if (pair.dx == 0) pair.multiplicity = 0;
                             }),
      make_faulty_kernel("lone-body-unwritten", f64_contract, {"unwritten-targets", "written"},
                         [](const Problem& problem, Field& field) {
                           if (problem.bodies.size() > 1) make_direct_sum(Precision::f64)(problem, field);
                         }),
  };
}

}  // namespace

std::vector<TestKernel> list_law_faults() {
  return concatenate_kernels({list_acceleration_faults(), list_term_faults(), list_constant_faults(),
                              list_potential_faults(), list_degenerate_input_faults()});
}

}  // namespace plumbline::test
