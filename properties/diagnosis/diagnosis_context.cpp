#include "properties/diagnosis/diagnosis_context.hpp"

#include <algorithm>
#include <cmath>

#include "properties/inputs/generators.hpp"

namespace plumbline::properties::diagnostics {
namespace {

// Work is counted in pair interactions. A scalar loop uses up the default budget in a few seconds.
constexpr double default_work_budget = 1.6e9;
constexpr double call_work = 1e5;
constexpr double restart_work = 1.5e7;
constexpr double sanitizer_work = 1e8;

double estimate_kernel_work(double body_count, DeviceClass device) {
  const double work_per_pair = device == DeviceClass::gpu ? 1e-3 : device == DeviceClass::simulated ? 2 : 1;
  return body_count * body_count * work_per_pair;
}

double estimate_evaluation_count(const TestCase& test_case) {
  if (test_case.kind == CaseKind::repeat) return 4;
  if (test_case.kind != CaseKind::step) return 1;
  const double step_count = test_case.step_parameters.step_count;
  return step_count * (step_count + 1) / 2;
}

double estimate_case_work(const TestCase& test_case, DeviceClass device) {
  const Bodies& bodies = test_case.problem.bodies;
  const double body_count = bodies.size();
  const double source_count = std::ranges::count_if(bodies, [](const Body& body) { return body.mass != 0; });
  // The oracle's work dominates only if the kernel runs on a GPU.
  const double oracle_work = body_count * source_count / 4;
  const double evaluation_work = std::max(estimate_kernel_work(body_count, device), oracle_work) + call_work;
  return (estimate_evaluation_count(test_case) + test_case.previous_calls.size()) * evaluation_work +
         (test_case.previous_calls.empty() ? 0 : restart_work) +
         (test_case.kind == CaseKind::inspect ? sanitizer_work : 0);
}

}  // namespace

DiagnosisContext::DiagnosisContext(KernelUnderTest& kernel, ReferenceCache& references,
                                   Counterexample counterexample, double budget_fraction)
    : kernel_(&kernel),
      references_(&references),
      counterexample_(std::move(counterexample)),
      remaining_work_(budget_fraction * default_work_budget) {}

bool DiagnosisContext::is_within_budget(std::size_t body_count) const {
  return estimate_kernel_work(body_count, kernel_->get_device_class()) <= remaining_work_;
}

std::optional<TestCaseResult> DiagnosisContext::run_within_budget(const TestCase& test_case) {
  const DeviceClass device = kernel_->get_device_class();
  const double work = estimate_case_work(test_case, device);
  if (work > remaining_work_) return std::nullopt;
  remaining_work_ -= work;
  try {
    if (!test_case.previous_calls.empty()) kernel_->restart();
    TestCaseResult result = run_test_case(*kernel_, *references_, test_case);
    // A runtime fault restarts the worker, which takes longer if it must initialize a GPU.
    if (result.fault) remaining_work_ -= restart_work * (device == DeviceClass::gpu ? 4 : 1);
    if (result.fault && result.fault->kind == KernelFault::Kind::hang) remaining_work_ = 0;
    return result;
  } catch (const LimitError&) {
    return std::nullopt;
  }
}

std::optional<Experiment> DiagnosisContext::run_experiment(Problem problem) {
  if (!is_within_budget(problem.bodies.size())) return std::nullopt;
  problem.potential_requested = problem.potential_requested && kernel_->computes_potential();
  std::optional<Problem> adapted = get_domain().adapt_problem(std::move(problem));
  if (!adapted) return std::nullopt;
  const TestCase& failing_case = get_failing_case();
  std::optional<TestCaseResult> result =
      run_within_budget({failing_case.kind, *adapted, failing_case.step_parameters});
  if (!result) return std::nullopt;
  return Experiment{std::move(*adapted), std::move(*result)};
}

bool DiagnosisContext::is_passing(const Problem& problem) {
  const std::optional<Experiment> experiment = run_experiment(problem);
  return experiment && !experiment->has_failed();
}

bool DiagnosisContext::is_failing(const Problem& problem) {
  const std::optional<Experiment> experiment = run_experiment(problem);
  return experiment && experiment->has_failed();
}

bool DiagnosisContext::is_passing_under(const Contract& contract, const Problem& problem) {
  constexpr double budget_fraction = 0.1;
  KernelUnderTest patched_kernel(kernel_->get_implementation(), contract, kernel_->uses_forces());
  Counterexample counterexample = counterexample_;
  double& dt = counterexample.test_case.step_parameters.dt;
  dt = patched_kernel.get_domain().adapt_step_length(dt);
  return DiagnosisContext(patched_kernel, *references_, std::move(counterexample), budget_fraction)
      .is_passing(problem);
}

Problem DiagnosisContext::make_nominal_problem(std::size_t body_count) const {
  Random random(0, "plain");
  Problem problem = properties::make_nominal_problem(get_domain().round_body_count(body_count), random);
  problem.potential_requested = get_failing_problem().potential_requested;
  problem.theta = get_failing_problem().theta;
  return problem;
}

Problem DiagnosisContext::make_representative_problem(std::size_t body_count) {
  if (!fails_with_softening_) {
    fails_with_softening_ =
        get_failing_problem().law.eps2 > 0 || is_failing(make_nominal_problem(choose_small_body_count()));
  }
  Problem problem = make_nominal_problem(body_count);
  if (!*fails_with_softening_) problem.law.eps2 = 0;
  return problem;
}

std::size_t DiagnosisContext::choose_small_body_count() const {
  const std::size_t body_count = get_failing_body_count();
  return get_domain().round_body_count(body_count > 400 ? 64 : std::max(body_count, 2UZ));
}

std::size_t DiagnosisContext::choose_distinguishing_body_count() const {
  return get_domain().round_body_count(std::max(choose_small_body_count(), 5UZ));
}

double DiagnosisContext::compute_max_relative_error(const Experiment& experiment) const {
  if (experiment.result.fault) return HUGE_VAL;
  const Field& field = experiment.get_field();
  double max_error = 0;
  for (const ExpectedValue& expected : load_expected_values(experiment.problem)) {
    const double error = norm(compute_output_error(field, expected, FieldOutput::acceleration));
    max_error = std::max(max_error, compute_error_ratio(error, norm(expected.magnitude.acceleration)));
    if (field.potential.empty()) continue;
    const double potential_error = compute_output_error(field, expected, FieldOutput::potential).x;
    max_error = std::max(max_error, compute_error_ratio(potential_error, expected.magnitude.potential));
  }
  return max_error;
}

}  // namespace plumbline::properties::diagnostics
