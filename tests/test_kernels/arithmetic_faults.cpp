// Kernels with insufficient precision, cutoffs or added constants.
#include <algorithm>

#include "tests/test_kernels/faults.hpp"

namespace plumbline::test {
namespace {

TestKernel make_float_input_fault(const char* name, const char* message_fragment,
                                  void (*round_input)(Problem&)) {
  return make_faulty_kernel(name, f64_contract, {"precision", message_fragment},
                            preprocess_input(round_input, make_direct_sum(Precision::f64)));
}

/// Computes r^2 as |a|^2 + |b|^2 - 2 a.b.
template <class Real>
void expand_square(Interaction<Real>& pair) {
  const Vec3& a = pair.bodies[pair.i].position;
  const Vec3& b = pair.bodies[pair.j].position;
  const Real r2 =
      static_cast<Real>(dot(a, a)) + static_cast<Real>(dot(b, b)) - 2 * static_cast<Real>(dot(a, b));
  pair.rsqrt = 1 / std::sqrt(std::max(r2, Real{0}) + pair.eps2);
}

std::vector<TestKernel> list_rsqrt_faults() {
  return {
      make_pair_fault<float>(
          "root-through-logarithm", {"root", "as pow() may be"},
          [](auto& pair) { pair.rsqrt = std::exp2(-0.5F * std::log2(pair.compute_s2())); }),
      make_pair_fault<float>("root-of-12-bits", {"root", "12 correct bits"},
                             [](auto& pair) { pair.rsqrt = estimate_rsqrt(pair.compute_s2(), 12); }),
      make_pair_fault<float>("root-of-14-bits", {"root", "14 correct bits"},
                             [](auto& pair) { pair.rsqrt = estimate_rsqrt(pair.compute_s2(), 14); }),
      make_pair_fault<float>("root-of-5-ulps-f32", {"root", "ulps"},
                             [](auto& pair) { pair.rsqrt = compute_offset_rsqrt(pair.compute_s2(), 5); }),
      make_pair_fault<double>("root-of-5-ulps-f64", {"root", "ulps"},
                              [](auto& pair) { pair.rsqrt = compute_offset_rsqrt(pair.compute_s2(), -5); }),
      make_pair_fault<double>(
          "float-root", {"root", "a float's precision"},
          [](auto& pair) { pair.rsqrt = 1 / std::sqrt(static_cast<float>(pair.compute_s2())); }),
      make_pair_fault<double>("one-newton-step-short", {"root", "correct bits"},
                              [](auto& pair) {
                                pair.rsqrt =
                                    refine_rsqrt(estimate_rsqrt(pair.compute_s2(), 23), pair.compute_s2());
                              }),
  };
}

std::vector<TestKernel> list_precision_faults() {
  return {
      make_pair_fault<double>("float-differences", {"precision", "other than the reciprocal square root"},
                              [](auto& pair) {
                                pair.dx = round_to_float(pair.dx);
                                pair.dy = round_to_float(pair.dy);
                                pair.dz = round_to_float(pair.dz);
                              }),
      make_pair_fault<float>("expanded-square-f32", {"cancellation", "expanded square"},
                             expand_square<float>),
      make_pair_fault<double>("expanded-square-f64", {"cancellation", "expanded square"},
                              expand_square<double>),
      make_float_input_fault("float-G", "G passes through a float",
                             [](Problem& problem) { problem.law.g = round_to_float(problem.law.g); }),
      make_float_input_fault("float-eps2", "eps^2 passes",
                             [](Problem& problem) { problem.law.eps2 = round_to_float(problem.law.eps2); }),
      make_float_input_fault("float-masses", "the masses pass",
                             [](Problem& problem) {
                               for (Body& body : problem.bodies) body.mass = round_to_float(body.mass);
                             }),
      make_float_input_fault("float-positions", "the positions pass",
                             [](Problem& problem) {
                               for (Body& body : problem.bodies)
                                 body.position = round_to_precision(body.position, Precision::f32);
                             }),
      make_faulty_kernel("float-sums", f64_contract, {"precision", "float"},
                         make_modified_direct_sum<double, float>([](auto&) {})),
      make_faulty_kernel("float-potential", f64_contract,
                         {"precision", "the potential is computed or stored as a float"},
                         postprocess_output(make_direct_sum(Precision::f64),
                                            [](const Problem& problem, std::size_t i, Field& field) {
                                              if (problem.potential_requested)
                                                field.potential[i] = round_to_float(field.potential[i]);
                                            })),
  };
}

std::vector<TestKernel> list_threshold_faults() {
  return {
      make_pair_fault<float>("near-cut-off", {"threshold", "cut off when the distance is below 1e-06"},
                             [](auto& pair) {
                               if (pair.compute_s2() < 1e-12F) pair.multiplicity = 0;
                             }),
      make_pair_fault<double>("near-cut-off-f64", {"threshold", "below 1e-15"},
                              [](auto& pair) {
                                if (pair.compute_s2() < 1e-30) pair.multiplicity = 0;
                              }),
      make_pair_fault<float>("far-cut-off", {"threshold", "cut off when the distance is above 1e+05"},
                             [](auto& pair) {
                               if (pair.compute_r2() > 1e10F) pair.multiplicity = 0;
                             }),
      make_pair_fault<double>(
          "clamped-distance", {"threshold", "clamped"},
          [](auto& pair) { pair.rsqrt = 1 / std::sqrt(std::max(pair.compute_s2(), 1e-18)); }),
      make_pair_fault<float>("light-bodies-ignored", {"threshold", "the mass is below 1e-20"},
                             [](auto& pair) {
                               if (pair.m < 1e-20F) pair.multiplicity = 0;
                             }),
      make_pair_fault<float>("tiny-constant", {"threshold", "1e-10 is added"},
                             [](auto& pair) { pair.eps2 += 1e-10F; }),
      make_pair_fault<double>("tiny-constant-f64", {"threshold", "1e-30 is added"},
                              [](auto& pair) { pair.eps2 += 1e-30; }),
      make_pair_fault<double>("least-softening", {"threshold", "below"},
                              [](auto& pair) {
                                if (pair.eps2 > 0) pair.eps2 = std::max(pair.eps2, 1e-12);
                              }),
  };
}

}  // namespace

std::vector<TestKernel> list_arithmetic_faults() {
  return concatenate_kernels({list_rsqrt_faults(), list_precision_faults(), list_threshold_faults()});
}

}  // namespace plumbline::test
