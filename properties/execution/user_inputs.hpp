#pragma once

#include <optional>
#include <string>
#include <vector>

#include "properties/execution/check_context.hpp"

// The user's snapshot and golden files. They run as given, or the check reports them as unchecked.
namespace plumbline::properties {

struct UserInput {
  std::string name;  ///< For messages, such as "the snapshot".
  Problem problem;   ///< Not yet rounded.
};

/// Requires a snapshot in `config`. Throws InputError if two of its bodies coincide without softening.
UserInput make_snapshot_input(const SuiteConfig& config);
UserInput make_golden_input(const golden::Scenario& scenario);

void report_unchecked_input(CheckContext& context, const UserInput& input, std::string_view reason);

struct UserEvaluation {
  Problem problem;  ///< As the kernel received it.
  Evaluation evaluation;
};

/// Runs the kernel on the input. If the contract or the device excludes it, reports it as unchecked and
/// returns nothing.
std::optional<UserEvaluation> evaluate_user_input(CheckContext& context, const UserInput& input,
                                                  double theta = 0);

}  // namespace plumbline::properties
