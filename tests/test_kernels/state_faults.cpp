// Kernels whose output is not a function of the input alone, and kernels with runtime faults.
#include <algorithm>
#include <random>

#include "support/errors.hpp"
#include "tests/test_kernels/faults.hpp"

namespace plumbline::test {
namespace {

/// Caches the problem whenever the body count changes. `reuse_cache` copies stale values from that cache.
ForceFunction make_caching_sum(void (*reuse_cache)(const Problem& cached, Problem& current)) {
  return preprocess_input(
      [reuse_cache, cached = Problem{}](Problem& current) mutable {
        if (cached.bodies.size() != current.bodies.size()) cached = current;
        reuse_cache(cached, current);
      },
      make_direct_sum(Precision::f64));
}

void reuse_masses(const Problem& cached, Problem& current) {
  for (std::size_t i = 0; i < current.bodies.size(); ++i) current.bodies[i].mass = cached.bodies[i].mass;
}

/// Pads to a multiple of 16 bodies with those that previous calls left in a buffer.
ForceFunction make_stale_padding_sum() {
  return preprocess_input(
      [buffer = Bodies{}](Problem& problem) mutable {
        const std::size_t body_count = problem.bodies.size();
        buffer.resize(std::max(body_count, buffer.size()));
        const std::size_t padded_count = std::min((body_count + 15) / 16 * 16, buffer.size());
        std::ranges::copy(problem.bodies, buffer.begin());
        problem.bodies.assign(buffer.begin(), buffer.begin() + static_cast<std::ptrdiff_t>(padded_count));
      },
      make_direct_sum(Precision::f32));
}

/// Accumulates in float and in double on alternate calls.
ForceFunction make_alternating_sum() {
  return [call_count = 0](const Problem& problem, Field& field) mutable {
    const ForceFunction forces = ++call_count % 2 == 0 ? make_modified_direct_sum<float, double>([](auto&) {})
                                                       : make_direct_sum(Precision::f32);
    forces(problem, field);
  };
}

/// A correct direct sum, except that it throws a KernelFault on the problems that `is_affected` selects.
ForceFunction make_throwing_sum(KernelFault::Kind kind, bool (*is_affected)(const Problem&)) {
  return [=](const Problem& problem, Field& field) {
    if (is_affected(problem)) throw KernelFault(kind, "the back end detected a runtime fault");
    make_direct_sum(Precision::f32)(problem, field);
  };
}

void accumulate_into_output(const Problem& problem, Field& field) {
  Field sums = field;
  make_direct_sum(Precision::f64)(problem, sums);
  for (std::size_t i = 0; i < sums.acceleration.size(); ++i) field.acceleration[i] += sums.acceleration[i];
  field.potential = sums.potential;
}

void add_initial_value(const Problem& /*problem*/, std::size_t i, Field& field) {
  field.acceleration[i].z += 1e-3F;
}

void simulate_lost_updates(const Problem& problem, std::size_t i, Field& field) {
  // The generator is static so that, like the timing of threads, it is not reset by a restart.
  static thread_local std::minstd_rand generator;
  if (problem.bodies.size() > 40 && i > 0 && generator() % 2 == 0) {
    field.acceleration[i] = 0.9 * field.acceleration[i];
  }
}

}  // namespace

std::vector<TestKernel> list_state_faults() {
  using Kind = KernelFault::Kind;
  return {
      make_faulty_kernel("output-not-cleared", f64_contract, {"stale-state", "without being cleared"},
                         accumulate_into_output),
      make_faulty_kernel(
          "room-for-200", f32_contract, {"error-status", "N is above 200"},
          make_throwing_sum(Kind::error_status,
                            [](const Problem& problem) { return problem.bodies.size() > 200; })),
      make_faulty_kernel("sum-not-set", f32_contract, {"uninitialised", "does not start from 0"},
                         postprocess_output(make_direct_sum(Precision::f32), add_initial_value)),
      make_faulty_kernel("masses-cached", f64_contract, {"stale-state", "keeps masses"},
                         make_caching_sum(reuse_masses)),
      make_faulty_kernel(
          "law-cached", f64_contract, {"stale-state", "keeps G or eps"},
          make_caching_sum([](const Problem& cached, Problem& current) { current.law = cached.law; })),
      make_faulty_kernel("stale-bodies-in-padding", f32_contract, {"stale-state", "from an earlier call"},
                         make_stale_padding_sum()),
      make_faulty_kernel("order-varies",
                         {.precision = Precision::f32, .potential = true, .deterministic = true},
                         {"nondeterminism", "different bits"}, make_alternating_sum()),
      make_faulty_kernel("lost-updates", f64_contract, {"race", "race"},
                         postprocess_output(make_direct_sum(Precision::f64), simulate_lost_updates)),
      make_faulty_kernel(
          "reads-past-tail", f32_contract, {"out-of-bounds", "when N is not a multiple of 32"},
          make_throwing_sum(Kind::out_of_bounds,
                            [](const Problem& problem) { return problem.bodies.size() % 32 != 0; })),
      make_faulty_kernel("refuses-zero-eps", f32_contract, {"error-status", "when eps = 0"},
                         make_throwing_sum(Kind::error_status,
                                           [](const Problem& problem) { return problem.law.eps2 == 0; })),
      make_faulty_kernel(
          "writes-null-potential", f32_contract, {"crash", "when the potential is not requested"},
          make_throwing_sum(Kind::crash,
                            [](const Problem& problem) { return !problem.potential_requested; })),
      make_faulty_kernel(
          "fixed-array-of-1024", f32_contract, {"crash", "when N is above 1024"},
          make_throwing_sum(Kind::crash,
                            [](const Problem& problem) { return problem.bodies.size() > 1024; })),
  };
}

}  // namespace plumbline::test
