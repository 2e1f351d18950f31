#include "properties/diagnosis/shrink.hpp"

#include <algorithm>
#include <cmath>

#include "properties/execution/body_removal.hpp"

namespace plumbline::properties::diagnostics {
namespace {

bool has_same_symptom(const TestCaseResult& original, const TestCaseResult& candidate) {
  if (original.fault || candidate.fault) {
    return original.fault && candidate.fault && original.fault->kind == candidate.fault->kind;
  }
  return !candidate.comparison.is_within_bounds() &&
         std::isfinite(original.comparison.error_ratio) == std::isfinite(candidate.comparison.error_ratio) &&
         get_worst_output(original.comparison) == get_worst_output(candidate.comparison);
}

/// Rounds `value` to `bit_count` significant bits.
void round_significand(double& value, int bit_count) {
  if (value == 0) {
    value = 0;  // Also removes the sign of a negative zero.
    return;
  }
  const int exponent = std::ilogb(value) + 1 - bit_count;
  value = std::ldexp(std::round(std::ldexp(value, -exponent)), exponent);
}

class Shrinker {
 public:
  explicit Shrinker(DiagnosisContext& context)
      : context_(context), smallest_{context.get_failing_case(), context.get_failing_result()} {}

  void remove_bodies() {
    const BodyRemovalConfig config{.starts_at_end = true,
                                   .granularity = context_.get_contract().n_multiple,
                                   .max_rejections_per_length = 24};
    minimize_bodies(smallest_.test_case.problem.bodies, config, [&](const BodyRange& range) {
      return context_.is_within_budget(get_body_count() - range.length) &&
             try_change([&](Problem& problem) { erase_body_range(problem.bodies, range); });
    });
  }

  void simplify_values() {
    if (!context_.is_within_budget(get_body_count())) return;
    try_change([](Problem& problem) { problem.potential_requested = false; });
    try_change([](Problem& problem) { problem.law.g = 1; });
    try_body_change([](Body& body) { body.velocity = {}; });
    try_body_change([](Body& body) { body.mass = body.mass > 0 ? 1 : 0; });
    for (const int bit_count : {8, 2}) {
      try_change([=](Problem& problem) { round_significand(problem.law.g, bit_count); });
      try_change([=](Problem& problem) { round_significand(problem.law.eps2, bit_count); });
      try_body_change([=](Body& body) { round_significand(body.mass, bit_count); });
      try_body_change([=](Body& body) {
        for (std::size_t axis = 0; axis < 3; ++axis) round_significand(body.position[axis], bit_count);
      });
    }
  }

  Counterexample take_counterexample() { return std::move(smallest_); }

 private:
  std::size_t get_body_count() const { return smallest_.test_case.problem.bodies.size(); }

  /// Keeps the change, and returns true, if the test case still fails with the same symptom.
  template <class Change>
  bool try_change(Change apply_change) {
    TestCase candidate = smallest_.test_case;
    apply_change(candidate.problem);
    if (candidate.problem == smallest_.test_case.problem) return false;
    if (!context_.get_domain().contains_problem(candidate.problem)) return false;
    // A kernel often reuses the state of a previous call only if the body count is the same.
    for (Problem& previous_call : candidate.previous_calls) {
      if (previous_call.bodies.size() != get_body_count()) continue;
      previous_call.bodies.resize(candidate.problem.bodies.size());
    }
    std::optional<TestCaseResult> result = context_.run_within_budget(candidate);
    if (!result || !has_same_symptom(smallest_.result, *result)) return false;
    smallest_ = {std::move(candidate), std::move(*result)};
    return true;
  }

  /// The same for a change of every body.
  template <class Change>
  void try_body_change(Change apply_change) {
    try_change([&](Problem& problem) { std::ranges::for_each(problem.bodies, apply_change); });
  }

  DiagnosisContext& context_;
  Counterexample smallest_;
};

}  // namespace

Counterexample shrink_counterexample(DiagnosisContext& context) {
  Shrinker shrinker(context);
  shrinker.remove_bodies();
  shrinker.simplify_values();
  return shrinker.take_counterexample();
}

}  // namespace plumbline::properties::diagnostics
