// The check `dense`: systems in which every body has mass, at each size in the table.
#include <array>

#include "properties/checks/checks.hpp"
#include "properties/inputs/body_counts.hpp"
#include "properties/inputs/generators.hpp"

namespace plumbline::properties::checks {
namespace {

/// Kernels often have separate code paths for softening and for the potential, so this runs all four
/// combinations.
void check_small_system(CheckContext& context, std::size_t body_count, Random& random) {
  constexpr std::array families{SystemFamily::cluster, SystemFamily::binaries, SystemFamily::off_origin,
                                SystemFamily::mass_ratios, SystemFamily::clumps};
  Problem problem = make_nominal_problem(body_count, random);
  context.expect_forces(problem);
  problem.potential_requested = true;
  if (context.get_kernel().computes_potential()) context.expect_forces(problem);
  for (const bool potential_requested : {false, true}) {
    const GeneratorConfig config{.family = families[random.sample_index(families.size())],
                                 .body_count = body_count,
                                 .potential_requested = potential_requested};
    context.expect_forces(generate_problem(config, get_coarsest_precision(context.get_contract()), random));
  }
}

/// Close pairs far from the origin detect a loss of precision in a code path that only large systems take.
void check_large_system(CheckContext& context, std::size_t body_count, Random& random) {
  context.expect_forces(make_nominal_problem(body_count, random));
  const bool is_simulated = context.get_kernel().get_device_class() == DeviceClass::simulated;
  if (body_count % 2 == 0 || (is_simulated && body_count >= 2000)) return;
  const GeneratorConfig config{.family = SystemFamily::binaries,
                               .body_count = body_count,
                               .is_softened = body_count % 4 == 1,
                               .potential_requested = true};
  const Problem binaries = generate_problem(config, get_coarsest_precision(context.get_contract()), random);
  context.expect_forces(translate_problem(binaries, {3, -2, 1}));
}

}  // namespace

void check_dense_systems(CheckContext& context) {
  constexpr std::size_t max_small_body_count = 400;
  const BodyCountTable table =
      make_body_count_table(context.get_kernel().get_device_class(), context.get_config().thorough);
  for (const std::size_t body_count : context.get_domain().round_body_counts(table.dense)) {
    Random random = context.make_random(body_count);
    if (body_count <= max_small_body_count) {
      check_small_system(context, body_count, random);
    } else {
      check_large_system(context, body_count, random);
    }
  }
  context.record_rms_error("rms_error");
}

}  // namespace plumbline::properties::checks
