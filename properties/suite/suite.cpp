#include "properties/suite/suite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "properties/diagnosis/diagnose.hpp"
#include "properties/execution/check_context.hpp"
#include "properties/suite/registry.hpp"

namespace plumbline::properties {
namespace {

Failure* find_first_failure(SuiteResult& suite_result) {
  const auto match = std::ranges::find(suite_result.check_results, Verdict::fail, &CheckResult::verdict);
  return match == suite_result.check_results.end() ? nullptr : &*match->failure;
}

bool has_informative_force(const std::vector<CheckResult>& results) {
  return std::ranges::any_of(results, &CheckResult::has_informative_force);
}

/// A pass requires that the user's inputs were checked, and that a wrong force could have failed a check.
Verdict combine_verdicts(const std::vector<CheckResult>& results) {
  const auto has_unchecked_input = [](const CheckResult& result) { return !result.unchecked_inputs.empty(); };
  const auto is_skipped = [](const CheckResult& result) { return result.verdict == Verdict::skip; };
  if (std::ranges::contains(results, Verdict::fail, &CheckResult::verdict)) return Verdict::fail;
  if (std::ranges::any_of(results, has_unchecked_input) || std::ranges::all_of(results, is_skipped)) {
    return Verdict::skip;
  }
  return has_informative_force(results) ? Verdict::pass : Verdict::uninformative;
}

/// The error bounds are undefined if one term's relative error may reach 1.
void require_bounded_terms(const Contract& contract) {
  const double term_error =
      count_acceleration_roundoffs(contract) * get_unit_roundoff(get_working_precision(contract));
  if (term_error < 1) return;
  throw InputError(
      fmt::format("rsqrt_ulps = {} allows a relative error of {:.2g} in each term; expected an error < 1",
                  contract.rsqrt_ulps, term_error));
}

bool is_hang(const Failure& failure) {
  return failure.diagnosis && failure.diagnosis->fault == FaultKind::hang;
}

/// Runs only the check named `check_name`, if that is not empty.
SuiteResult run_checks(KernelUnderTest& kernel, ReferenceCache& reference_cache, const SuiteConfig& config,
                       std::string_view check_name = {}) {
  std::vector<CheckResult> results;
  // Diagnosis needs the call history at the first failure, so the later checks run on a copy of the adapter.
  std::optional<KernelUnderTest> kernel_copy;
  bool is_stopped = false;
  for (const Check& check : select_checks(kernel, config)) {
    if (!check_name.empty() && check.name != check_name) continue;
    if (is_stopped) {
      results.push_back({.check = std::string(check.name),
                         .verdict = Verdict::skip,
                         .detail = "not run after the failure"});
      continue;
    }
    const CheckResult& result = results.emplace_back(
        CheckContext::run_check(check, kernel_copy ? *kernel_copy : kernel, reference_cache, config));
    if (result.verdict != Verdict::fail) continue;
    is_stopped = !config.keep_going || is_hang(*result.failure);
    if (!kernel_copy) kernel_copy = kernel;
  }
  return {combine_verdicts(results), std::move(results)};
}

/// Applies `patch` to the contract, and then the patch of each further failure, until every check passes.
std::optional<Contract> find_passing_contract(KernelUnderTest& kernel, ReferenceCache& reference_cache,
                                              const SuiteConfig& config, ContractPatch patch) {
  constexpr int max_patch_count = 8;
  const SuiteConfig default_config{.seed = config.seed, .snapshot = config.snapshot};
  Contract contract = kernel.get_contract();
  for (int patch_count = 0; patch && patch_count < max_patch_count; ++patch_count) {
    const Contract previous_contract = contract;
    patch(contract);
    if (contract == previous_contract) break;
    KernelUnderTest patched_kernel(kernel.get_implementation(), contract, kernel.uses_forces());
    patched_kernel.restart();
    SuiteResult suite_result = run_checks(patched_kernel, reference_cache, default_config);
    Failure* failure = find_first_failure(suite_result);
    // The contract is offered even if it excludes the user's data.
    if (failure == nullptr) {
      return has_informative_force(suite_result.check_results) ? std::optional(contract) : std::nullopt;
    }
    patch = diagnose_failure(*failure, patched_kernel, reference_cache);
  }
  return std::nullopt;
}

void add_manifest_lines(Diagnosis& diagnosis, const Contract& declared_contract,
                        const Contract& passing_contract) {
  const std::vector<ContractEntry> entries = list_contract_entries(passing_contract, declared_contract);
  for (const ContractEntry& entry : entries) diagnosis.manifest_lines.push_back(entry.format_line());
  const auto has_role = [&](KeyRole role) {
    return std::ranges::contains(entries, role, &ContractEntry::role);
  };
  if (has_role(KeyRole::accuracy) || passing_contract.deterministic != declared_contract.deterministic)
    return;
  diagnosis.message.insert(0, has_role(KeyRole::restriction) ? "right only on a narrower domain: "
                                                             : "right under another convention: ");
}

void diagnose_first_failure(SuiteResult& suite_result, KernelUnderTest& kernel,
                            ReferenceCache& reference_cache, const SuiteConfig& config) {
  Failure* failure = find_first_failure(suite_result);
  if (failure == nullptr) return;
  const ContractPatch patch = diagnose_failure(*failure, kernel, reference_cache);
  if (const auto passing_contract = find_passing_contract(kernel, reference_cache, config, patch)) {
    add_manifest_lines(*failure->diagnosis, kernel.get_contract(), *passing_contract);
  }
}

/// Runs only `test_case`, and reports the result under `check_name`.
CheckResult replay_single_case(KernelUnderTest& kernel, ReferenceCache& reference_cache,
                               const std::string& check_name, TestCase test_case) {
  if (test_case.kind == CaseKind::step && !kernel.get_contract().scheme) {
    throw InputError("the recorded case has rule = \"step\"; expected a kernel whose contract has a scheme");
  }
  Problem& problem = test_case.problem;
  if (const auto violation = kernel.get_domain().find_violation(problem)) {
    return {.check = check_name,
            .verdict = Verdict::skip,
            .detail = "the recorded case lies outside the kernel's contract: " + *violation};
  }
  problem.potential_requested = problem.potential_requested && kernel.computes_potential();
  const TestCaseResult case_result = run_test_case(kernel, reference_cache, test_case, /*thorough=*/true);
  CheckResult result{.check = check_name,
                     .max_error_ratio = case_result.fault ? HUGE_VAL : case_result.comparison.error_ratio,
                     .detail = "the recorded case",
                     .largest_body_count = problem.bodies.size()};
  if (!case_result.has_failed()) return result;
  result.verdict = Verdict::fail;
  result.failure = {test_case, case_result.comparison.worst_mismatch};
  if (case_result.fault) result.failure->diagnosis = make_fault_diagnosis(*case_result.fault);
  return result;
}

SuiteResult run_recorded_case(KernelUnderTest& kernel, ReferenceCache& reference_cache,
                              const SuiteConfig& config, const std::string& check_name,
                              const TestCase& test_case) {
  if (test_case.kind != CaseKind::rerun) {
    const CheckResult result = replay_single_case(kernel, reference_cache, check_name, test_case);
    return {result.verdict, {result}};
  }
  SuiteResult suite_result = run_checks(kernel, reference_cache, config, check_name);
  if (suite_result.verdict == Verdict::fail) return suite_result;
  // The fault may depend on the calls that the preceding checks make.
  kernel.restart();
  return run_checks(kernel, reference_cache, config);
}

}  // namespace

Suite::Suite(SuiteConfig config, std::shared_ptr<const PersistentCache> persistent_cache)
    : config_(std::move(config)),
      reference_cache_(std::make_unique<ReferenceCache>(
          choose_max_pair_count(config_), config_.golden_directories, std::move(persistent_cache))) {}

Suite::~Suite() = default;

SuiteResult Suite::run_suite(Kernel& kernel) const {
  require_bounded_terms(kernel.get_info().contract);
  KernelUnderTest adapter(kernel);
  SuiteResult suite_result = run_checks(adapter, *reference_cache_, config_);
  diagnose_first_failure(suite_result, adapter, *reference_cache_, config_);
  return suite_result;
}

SuiteResult Suite::replay_test_case(Kernel& kernel, const std::string& check_name,
                                    const TestCase& test_case) const {
  KernelUnderTest adapter(kernel);
  SuiteResult suite_result = run_recorded_case(adapter, *reference_cache_, config_, check_name, test_case);
  diagnose_first_failure(suite_result, adapter, *reference_cache_, config_);
  return suite_result;
}

bool Suite::reproduces_failure(Kernel& kernel, const std::string& check_name,
                               const TestCase& test_case) const {
  KernelUnderTest adapter(kernel);
  return run_recorded_case(adapter, *reference_cache_, config_, check_name, test_case).verdict ==
         Verdict::fail;
}

}  // namespace plumbline::properties
