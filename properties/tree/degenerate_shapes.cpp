// Edge cases for the construction of a tree, at theta = 0 and at the contract's theta.
#include <algorithm>

#include "model/initial_conditions.hpp"
#include "properties/tree/check_sizes.hpp"
#include "properties/tree/checks.hpp"
#include "properties/tree/probe_checker.hpp"
#include "properties/tree/shapes.hpp"

namespace plumbline::properties::tree {
namespace {

ForceLaw make_shape_law(const DegenerateShape& shape, bool is_softened) {
  const double eps = is_softened || shape.needs_softening ? shape.scale / 32 : 0;
  return {.g = 1, .eps2 = eps * eps};
}

/// Distant targets test that the cells near the root have the total mass, whatever the deeper levels are.
Probe make_distant_target_probe(const DegenerateShape& shape, bool is_softened, Random& random) {
  Probe probe{shape.bodies, make_shape_law(shape, is_softened), shape.has_tracer_mass};
  for (Body& body : probe.bodies) body.mass = norm(body.position) > 2 * shape.scale ? 0 : body.mass;
  const double distance = std::min(256 * shape.scale, 0x1p16);
  add_tracers(probe.bodies, {distance * random.sample_unit_vector(), distance / 8, 128}, random);
  return probe;
}

Probe make_single_source_probe(const DegenerateShape& shape, std::size_t source, bool is_softened) {
  Probe probe{clear_masses(shape.bodies), make_shape_law(shape, is_softened), shape.has_tracer_mass};
  probe.bodies[source].mass = 1;
  return probe;
}

/// Every second source is drawn from the first half of the bodies, which contains the edge case.
void check_shape(const ProbeChecker& checker, const DegenerateShape& shape, Random& random) {
  // Without an exact mode, no other check detects lost bodies, so more sources are tested.
  const std::size_t launch_count = checker.get_contract().fixed_theta ? 24 : 6;
  const std::size_t body_count = shape.bodies.size();
  for (std::size_t launch = 0; launch < launch_count; ++launch) {
    const std::size_t source =
        launch < 2 ? launch : random.sample_index(launch % 2 == 0 ? body_count / 2 : body_count);
    checker.check_probe(make_single_source_probe(shape, source, launch % 3 == 2));
  }
  for (const bool is_softened : {false, true}) {
    checker.check_probe(make_distant_target_probe(shape, is_softened, random));
  }
}

}  // namespace

void check_exact_mode(CheckContext& context) {
  const Precision precision = get_coarsest_precision(context.get_contract());
  for (std::size_t round = 0; round < get_round_count(context); ++round) {
    Random random = context.make_random(round);
    for (const DegenerateShape& shape : make_degenerate_shapes(precision, random)) {
      context.set_case_name(shape.name);
      context.expect_forces({.bodies = shuffle_bodies(shape.bodies, random),
                             .law = make_shape_law(shape, true),
                             .potential_requested = true});
      if (shape.needs_softening) continue;
      context.expect_forces(
          {.bodies = shape.bodies, .law = make_shape_law(shape, false), .potential_requested = true});
    }
  }
}

void check_degenerate_shapes(CheckContext& context) {
  const ProbeChecker checker(context);
  const Precision precision = get_coarsest_precision(context.get_contract());
  Random random = context.make_random();
  for (std::size_t round = 0; round < get_round_count(context); ++round) {
    for (const DegenerateShape& shape : make_degenerate_shapes(precision, random)) {
      context.set_case_name(shape.name);
      check_shape(checker, shape, random);
    }
  }
  context.set_case_name("all masses zero");
  checker.check_probe({.bodies = clear_masses(make_uniform_cube(70, random)), .has_tracer_mass = false});
}

}  // namespace plumbline::properties::tree
