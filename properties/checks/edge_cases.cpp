// The checks `edge-cases` and `mixtures`.
#include "properties/inputs/edge_cases.hpp"

#include <array>

#include "properties/checks/checks.hpp"
#include "properties/inputs/generators.hpp"

namespace plumbline::properties::checks {
namespace {

void run_edge_cases(CheckContext& context, const Problem& nominal_problem) {
  for (const EdgeCase& edge_case : list_edge_cases()) {
    for (const bool is_softened : {true, false}) {
      if (!is_softened && edge_case.needs_softening) continue;
      Problem problem = nominal_problem;
      if (!is_softened) problem.law.eps2 = 0;
      edge_case.transform_problem(problem);
      context.set_case_name(edge_case.name);
      context.expect_forces(problem);
    }
  }
}

/// Applies each edge case to the first half of the bodies, and then to the second. A half is larger than a
/// tile, and than the subset that a kernel would inspect to select a fast path.
void run_edge_cases_on_halves(CheckContext& context, const Problem& nominal_problem) {
  const std::size_t body_count = nominal_problem.bodies.size();
  for (const EdgeCase& edge_case : list_edge_cases()) {
    for (const std::size_t first_index : {0UZ, body_count / 2}) {
      Problem problem = nominal_problem;
      apply_to_subrange(edge_case, problem,
                        std::span(problem.bodies).subspan(first_index, body_count - body_count / 2));
      context.set_case_name(edge_case.name);
      context.expect_forces(problem);
    }
  }
}

}  // namespace

void check_edge_cases(CheckContext& context) {
  // One body, one pair, remainders of one and of several bodies, and more than a tile of 256.
  constexpr std::array<std::size_t, 6> requested_counts{1, 2, 3, 33, 67, 267};
  Problem problem;
  for (const std::size_t body_count : context.get_domain().round_body_counts(requested_counts)) {
    Random random = context.make_random(body_count);
    problem = make_nominal_problem(body_count, random);
    problem.potential_requested = body_count != 3 && body_count != 67;
    run_edge_cases(context, problem);
  }
  run_edge_cases_on_halves(context, problem);
}

void check_combined_edge_cases(CheckContext& context) {
  const bool is_simulated = context.get_kernel().get_device_class() == DeviceClass::simulated;
  const std::size_t default_case_count = is_simulated ? 60 : 200;
  const std::size_t max_body_count = is_simulated ? 600 : 2400;
  const std::size_t case_count =
      context.get_domain().limit_case_count((context.get_config().thorough ? 10 : 1) * default_case_count);
  for (std::size_t index = 0; index < case_count; ++index) {
    Random random = context.make_random(index);
    // One case in 20 is large enough for the code paths that only large systems take.
    const std::size_t body_count = index % 20 == 19 ? max_body_count - random.sample_index(max_body_count / 2)
                                                    : 2 + random.sample_index(200);
    context.expect_forces(
        generate_combined_edge_cases(context.get_domain().round_body_count(body_count), random));
  }
}

}  // namespace plumbline::properties::checks
