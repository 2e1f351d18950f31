// With a single source, every cell that contains it has its center of mass there and no higher moments. So
// the result is the direct sum at any theta and with any opening test.
#include "model/initial_conditions.hpp"
#include "properties/tree/check_sizes.hpp"
#include "properties/tree/checks.hpp"
#include "properties/tree/probe_checker.hpp"
#include "properties/tree/shapes.hpp"

namespace plumbline::properties::tree {
namespace {

/// Gives mass only to bodies[source], and draws the length scale, the mass and the law at random.
Probe make_random_source_probe(const Bodies& bodies, std::size_t source, bool is_softened, Random& random) {
  const double scale = random.sample_log_uniform(0, 8);
  const double eps = is_softened ? scale * random.sample_log_uniform(-5, -1) : 0;
  Probe probe{.bodies = scale_positions(clear_masses(bodies), scale),
              .law = {.g = random.sample_log_uniform(-3, 3), .eps2 = eps * eps}};
  probe.bodies[source].mass = random.sample_log_uniform(random.sample_index(4) == 0 ? -30 : 0, 10);
  return probe;
}

/// For a source at the origin the bound has no term for the rounding of its position, so it tests the cell
/// arithmetic most tightly.
Probe center_on_source(Probe probe, std::size_t source) {
  const Vec3 origin = probe.bodies[source].position;
  for (Body& body : probe.bodies) body.position -= origin;
  return probe;
}

void check_every_source(CheckContext& context, const ProbeChecker& checker, std::size_t body_count,
                        Random& random) {
  const Bodies bodies = make_uniform_cube(context.get_domain().round_body_count(body_count), random);
  for (std::size_t source = 0;
       source < context.get_domain().limit_case_count(body_count) && source < bodies.size(); ++source) {
    checker.check_probe(make_random_source_probe(bodies, source, source % 2 == 1, random));
  }
}

struct SourceSampling {
  std::size_t body_count = 0;
  std::size_t launch_count = 0;
};

void check_sampled_sources(const ProbeChecker& checker, const SourceSampling& sampling, Random& random) {
  const auto [body_count, launch_count] = sampling;
  const std::span<const Distribution> distributions = list_distributions();
  for (std::size_t launch = 0; launch < launch_count; ++launch) {
    const Bodies bodies = distributions[launch % distributions.size()].make_bodies(body_count, random);
    const std::size_t source = launch == 0 ? body_count - 1 : random.sample_index(body_count);
    const Probe probe =
        make_random_source_probe(scale_positions(bodies, 4), source, launch >= launch_count / 2, random);
    checker.check_probe(launch % 4 == 3 ? center_on_source(probe, source) : probe);
  }
}

/// Detects moments that are not updated between steps. The step checks at theta = 0 never use them.
void check_moving_source(CheckContext& context, Random& random) {
  Problem problem{.bodies = clear_masses(plummer_sphere(200, random)),
                  .law = {.g = 1, .eps2 = 0x1p-6},
                  .theta = context.get_contract().theta};
  problem.bodies[0] = {
      .position = 0.5 * random.sample_unit_vector(), .velocity = {0.75, -0.5, 0.5}, .mass = 1};
  if (const std::optional<Problem> adapted = context.adapt_problem(problem)) {
    context.expect_test_case({CaseKind::step, *adapted, {context.get_domain().adapt_step_length(0x1p-5), 3}});
  }
}

}  // namespace

void check_single_source(CheckContext& context) {
  const ProbeChecker checker(context);
  Random random = context.make_random();
  check_sampled_sources(checker,
                        {.body_count = context.get_domain().round_body_count(500),
                         .launch_count = 24 * get_round_count(context)},
                        random);
  for (const std::size_t body_count : {2, 3, 9, 67}) check_every_source(context, checker, body_count, random);
  check_sampled_sources(checker,
                        {.body_count = get_large_body_count(context),
                         .launch_count = context.get_config().thorough ? 12UZ : 3UZ},
                        random);
  if (context.get_contract().scheme) check_moving_source(context, random);
}

}  // namespace plumbline::properties::tree
