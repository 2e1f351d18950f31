#pragma once

#include <expected>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/kernel.hpp"

namespace plumbline::properties {

struct SystemExtent;

/// The set of inputs that a contract allows. Checks generate inputs for the unrestricted domain and then
/// adapt them to the kernel's.
class Domain {
 public:
  explicit Domain(const Contract& contract) : contract_(contract) {}

  const Contract& get_contract() const { return contract_; }

  /// The smallest allowed body count that is at least `requested_count`, or else the largest allowed one.
  std::size_t round_body_count(std::size_t requested_count) const;

  /// The rounded counts in increasing order, without duplicates.
  std::vector<std::size_t> round_body_counts(std::span<const std::size_t> requested_counts) const;

  /// Reduces a number of test cases in proportion to 1 / N^2 if the smallest allowed N exceeds 128.
  std::size_t limit_case_count(std::size_t requested_count) const;

  bool allows_massless() const;

  /// Converts the problem into a similar one inside the domain, if there is one. This rounds it, substitutes
  /// the contract's fixed constants, replaces a forbidden zero eps2 or mass by a small value, and pads it
  /// with distant bodies.
  std::optional<Problem> adapt_problem(Problem problem) const;

  /// Prepares the user's data, which keeps its units, masses and law even outside the safe range. It is only
  /// rounded, and padded with massless bodies. The error is the reason that the contract excludes it.
  std::expected<Problem, std::string> round_user_problem(Problem problem) const;

  /// The reason that the contract excludes the problem, if it does. The safe range is not considered.
  std::optional<std::string> find_violation(const Problem& problem) const;

  /// Whether the contract allows the problem and it is in the safe range.
  bool contains_problem(const Problem& problem) const;

  /// Whether a step may lead from `before` to `after`. Only a system that starts in the safe range must stay
  /// in it.
  bool allows_transition(const Problem& before, const Problem& after) const;

  /// The contract's fixed_dt if it has one, or else `requested_dt`, rounded to the working precision.
  double adapt_step_length(double requested_dt) const;

 private:
  std::optional<std::string> find_violation(const Problem& problem, const SystemExtent& extent) const;
  void pad_bodies(Bodies& bodies) const;
  void replace_forbidden_zeros(Problem& problem) const;

  Contract contract_;
};

/// Changes the units by powers of two so that G, the distances and the masses are close to 1.
Problem convert_to_natural_units(Problem problem);

}  // namespace plumbline::properties
