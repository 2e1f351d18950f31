#include "backends/plugin/thread_counts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "backends/plugin/threading.hpp"
#include "backends/worker/server.hpp"
#include "properties/execution/kernel_under_test.hpp"
#include "support/errors.hpp"

namespace plumbline::backends {
namespace {

struct Outcome {
  std::size_t thread_count = 0;
  properties::Evaluation evaluation;
  std::optional<KernelFault> fault;
};

std::string format_thread_count(std::size_t thread_count) {
  return fmt::format("{} thread{}", thread_count, thread_count == 1 ? "" : "s");
}

/// Unless `use_forces` is set, the field is derived from the kernel's step.
Outcome evaluate_field(Kernel& kernel, std::size_t thread_count, const Problem& problem, bool use_forces) {
  try {
    properties::KernelUnderTest adapter(kernel, kernel.get_info().contract, use_forces);
    return {thread_count, adapter.evaluate_field(problem)};
  } catch (const KernelFault& fault) {
    return {.thread_count = thread_count, .fault = fault};
  }
}

/// Most kernels give equal fields, and then the oracle is not needed.
bool has_equal_fields(const std::vector<Outcome>& outcomes) {
  const Field& first_field = outcomes.front().evaluation.field;
  return std::ranges::all_of(outcomes, [&](const Outcome& outcome) {
    const Field& field = outcome.evaluation.field;
    return field.acceleration == first_field.acceleration && field.potential == first_field.potential;
  });
}

/// Sets the fault of each outcome whose field exceeds the error bounds.
void validate_fields(std::vector<Outcome>& outcomes, const Problem& problem, const Contract& contract) {
  const auto expected_values = properties::compute_expected_values(problem, contract);
  for (Outcome& outcome : outcomes) {
    if (outcome.fault) continue;
    const properties::Comparison comparison = compare_evaluation(outcome.evaluation, expected_values);
    if (comparison.is_within_bounds() || !comparison.worst_mismatch) continue;
    const properties::Mismatch& mismatch = *comparison.worst_mismatch;
    outcome.fault.emplace(
        KernelFault::Kind::race,
        fmt::format("{} of body {} is {}; expected {} within {:.3g}", mismatch.quantity,
                    mismatch.body.value_or(0), mismatch.actual, mismatch.expected, mismatch.bound));
  }
}

void require_consistent_outcomes(const std::vector<Outcome>& outcomes) {
  const auto has_fault = [](const Outcome& outcome) { return outcome.fault.has_value(); };
  const auto failing = std::ranges::find_if(outcomes, has_fault);
  const auto passing = std::ranges::find_if_not(outcomes, has_fault);
  if (failing == outcomes.end() || passing == outcomes.end()) return;
  throw KernelFault(
      failing->fault->kind,
      fmt::format("the kernel fails on {} but not on {}: {}", format_thread_count(failing->thread_count),
                  format_thread_count(passing->thread_count), failing->fault->what()));
}

}  // namespace

ThreadCountChecker::ThreadCountChecker(Manifest manifest, const std::filesystem::path& library)
    : manifest_(std::move(manifest)) {
  manifest_.library = library;
}

std::string ThreadCountChecker::check_problem(const Problem& problem) {
  const WatchdogPause pause;
  if (!std::exchange(has_started_, true)) start_workers();
  if (workers_.empty()) return {};
  const KernelInfo& info = workers_.begin()->second->get_info();
  // The error bounds do not cover a tree's approximation.
  const bool is_direct_sum = info.contract.method == Method::direct || problem.theta == 0;
  for (const bool use_forces : {true, false}) {
    if (use_forces ? !info.has_forces : !info.contract.scheme) continue;
    std::vector<Outcome> outcomes;
    outcomes.reserve(workers_.size());
    for (const auto& [thread_count, worker] : workers_) {
      outcomes.push_back(evaluate_field(*worker, thread_count, problem, use_forces));
      worker->take_output();
    }
    if (is_direct_sum && !has_equal_fields(outcomes)) validate_fields(outcomes, problem, info.contract);
    require_consistent_outcomes(outcomes);
  }
  return "1, 2 and 3 threads";
}

void ThreadCountChecker::start_workers() {
  try {
    for (const std::size_t thread_count : {1, 2, 3}) {
      WorkerOptions options;
      set_thread_count(options, thread_count);
      workers_.emplace(thread_count, open_kernel(manifest_, options));
    }
  } catch (const std::runtime_error&) {
    workers_.clear();
  }
}

}  // namespace plumbline::backends
