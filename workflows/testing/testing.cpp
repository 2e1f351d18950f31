#include "plumbline/testing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "properties/suite/suite.hpp"
#include "properties/validation/comparison.hpp"
#include "reports/text_report.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"

namespace plumbline {
namespace {

class FunctionKernel : public Kernel {
 public:
  FunctionKernel(ForceFunction function, KernelInfo info)
      : function_(std::move(function)), info_(std::move(info)) {}

  const KernelInfo& get_info() const override { return info_; }

  Field compute_forces(const Problem& problem) override {
    Field field = call_function(problem);
    if (!problem.potential_requested) field.potential.clear();
    const std::size_t n = problem.bodies.size();
    if (field.acceleration.size() != n || (problem.potential_requested && field.potential.size() != n)) {
      throw KernelFault(KernelFault::Kind::error_status,
                        fmt::format("the function returned {} accelerations and {} potentials for {} bodies",
                                    field.acceleration.size(), field.potential.size(), n));
    }
    return field;
  }

  State advance_state(const Problem& /*problem*/, const StepParameters& /*stepping*/) override {
    throw InputError("a force function cannot advance the state");
  }

 private:
  Field call_function(const Problem& problem) const {
    try {
      return function_(problem);
    } catch (const std::exception& error) {
      throw KernelFault(KernelFault::Kind::crash, fmt::format("the function threw: {}", error.what()));
    }
  }

  ForceFunction function_;
  KernelInfo info_;
};

}  // namespace

ValidationResult judge_accelerations(std::span<const Vec3> accelerations, const Bodies& bodies,
                                     const ForceLaw& law, const Contract& contract) {
  validate_contract(contract);
  if (contract.method != Method::direct) {
    throw InputError("method = \"tree\" has no per-body error bound; use run_suite or PassesSuite");
  }
  if (accelerations.size() != bodies.size() || bodies.empty()) {
    return {false,
            fmt::format("there are {} accelerations for {} bodies", accelerations.size(), bodies.size())};
  }
  const Precision precision = get_working_precision(contract);
  const Problem problem{round_to_precision(bodies, precision), round_to_precision(law, precision)};
  const Field field{.acceleration = {accelerations.begin(), accelerations.end()}};
  const auto expected_values = properties::compute_expected_values(problem, contract);
  const properties::Comparison comparison = properties::compare_evaluation(
      {properties::normalize_conventions(field, problem.bodies, contract)}, expected_values);
  if (comparison.is_within_bounds() && !properties::is_bound_informative(expected_values)) {
    return {false,
            fmt::format(
                "uninformative: the error bound is {:.2g} of the median acceleration; expected at most {}",
                properties::compute_relative_bound_width(expected_values),
                properties::max_informative_bound_width)};
  }
  const bool has_force = std::ranges::any_of(expected_values, [](const properties::ExpectedValue& expected) {
    return norm(properties::round_to_double(expected.force.acceleration)) > 0;
  });
  if (comparison.is_within_bounds() && !comparison.has_informative_force &&
      (has_force || contract.n_max == 1U)) {
    return {false, fmt::format("uninformative: no nonzero acceleration has a relative error bound below {}",
                               properties::max_informative_bound_width)};
  }
  const auto& mismatch = comparison.worst_mismatch;
  return {comparison.is_within_bounds(),
          fmt::format("worst error {:.2g} of its bound{}", comparison.error_ratio,
                      mismatch ? "; " + reports::format_mismatch(*mismatch) : "")};
}

ValidationResult run_suite(const ForceFunction& compute_forces, const Contract& contract,
                           const SuiteOptions& options) {
  validate_contract(contract);
  if (contract.scheme)
    throw InputError("the contract has a scheme, but a force function cannot advance the state");
  if (!options.installation.empty()) set_installation_root(options.installation);
  const auto start = std::chrono::steady_clock::now();
  FunctionKernel kernel(
      compute_forces, {.name = options.name, .kind = "function", .contract = contract, .device = "the CPU"});
  reports::KernelResult result{.info = kernel.get_info()};
  result.suite_result =
      properties::Suite({.seed = options.seed, .thorough = options.thorough}).run_suite(kernel);
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return {result.has_passed(), reports::format_heading(reports::start_run(options.seed, options.thorough)) +
                                   "\n" + reports::format_kernel_result(result)};
}

}  // namespace plumbline
