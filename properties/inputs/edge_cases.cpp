#include "properties/inputs/edge_cases.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "model/initial_conditions.hpp"
#include "properties/bounds/spacing.hpp"
#include "properties/inputs/generators.hpp"

namespace plumbline::properties {
namespace {

template <std::size_t axis>
void arrange_on_axis(Problem& problem) {
  for (auto&& [index, body] : std::views::enumerate(problem.bodies)) {
    body.position = {};
    body.position[axis] = (index % 2 == 0 ? 0.25 : -0.25) * static_cast<double>(index);
  }
}

template <std::size_t normal_axis>
void project_onto_plane(Problem& problem) {
  for (auto&& [index, body] : std::views::enumerate(problem.bodies)) {
    body.position[normal_axis] = index % 2 == 0 ? 0.0 : -0.0;
  }
}

void arrange_on_integer_lattice(Problem& problem) {
  const Bodies lattice = make_cubic_lattice(8, 1);
  for (auto&& [index, body] : std::views::enumerate(problem.bodies)) {
    const std::size_t layer_index = index / lattice.size();
    const Vec3 layer_offset{0, 0, static_cast<double>(layer_index)};
    body.position = 8 * (lattice[index % lattice.size()].position + layer_offset) - Vec3{1, 1, 0};
    body.velocity = {};
    body.mass = 1;
  }
  problem.law.g = 1;
}

/// Replaces each odd-numbered body by the point reflection of its predecessor, at rest.
void mirror_bodies(Problem& problem) {
  for (std::size_t i = 1; i < problem.bodies.size(); i += 2) {
    Body& body = problem.bodies[i];
    body = problem.bodies[i - 1];
    body.position = -body.position;
    body.velocity = {};
  }
}

void collapse_to_point(Problem& problem) {
  for (Body& body : problem.bodies) body.position = problem.bodies[0].position;
}

void add_tight_binary(Problem& problem) {
  problem = translate_problem(problem, {300, -200, 100});
  problem.bodies.back().position = problem.bodies[0].position + Vec3{0x1p-13, 0x1p-14, -0x1p-13};
  problem.law.eps2 *= 0x1p-26;
}

void add_dominant_mass(Problem& problem) {
  for (auto&& [index, body] : std::views::enumerate(problem.bodies))
    body.mass *= index == 0 ? 0x1p12 : 0x1p-14;
}

void equalize_masses(Problem& problem) {
  for (Body& body : problem.bodies) body.mass = problem.bodies[0].mass;
}

/// The masses differ only in the last bits of a float, so a comparison with a tolerance treats them as equal.
void nearly_equalize_masses(Problem& problem) {
  for (Body& body : problem.bodies) body.mass = 1 + 0x1p-22 * body.mass;
}

void compress_z_axis(Problem& problem) {
  for (Body& body : problem.bodies) body.position.z *= 0x1p-24;
}

/// Compact clusters of 32 consecutive indices, as after sorting along a space-filling curve.
void cluster_consecutive_bodies(Problem& problem) {
  const Bodies original_bodies = problem.bodies;
  for (auto&& [index, body] : std::views::enumerate(problem.bodies)) {
    body.position = 4 * original_bodies[index / 32].position + 0x1p-12 * body.position;
  }
  problem.law.eps2 *= 0x1p-26;
}

void use_si_gravitational_constant(Problem& problem) {
  problem = scale_problem(problem, 1, 0x1p30);
  problem.law.g = 6.6743e-11;
}

// generate_combined_edge_cases draws indices into this table, so a change to it changes the generated inputs.
constexpr std::array edge_case_table{
    EdgeCase{"a nominal system", [](Problem&) {}},
    EdgeCase{"the first body at the origin", [](Problem& p) { p.bodies.front().position = {}; }},
    EdgeCase{"the last body at the origin", [](Problem& p) { p.bodies.back().position = {}; }},
    EdgeCase{"the first body massless", [](Problem& p) { p.bodies.front().mass = 0; }},
    EdgeCase{"the last body massless", [](Problem& p) { p.bodies.back().mass = 0; }},
    EdgeCase{"every body massless", [](Problem& p) { p = scale_problem(p, 1, 0); }},
    EdgeCase{"the first and last bodies coincident",
             [](Problem& p) { p.bodies.back().position = p.bodies[0].position; }, true},
    EdgeCase{"a duplicated body", [](Problem& p) { p.bodies[p.bodies.size() / 2] = p.bodies[0]; }, true},
    EdgeCase{"all bodies coincident", collapse_to_point, true},
    EdgeCase{"a line along x", arrange_on_axis<0>},
    EdgeCase{"a line along y", arrange_on_axis<1>},
    EdgeCase{"a line along z", arrange_on_axis<2>},
    EdgeCase{"the plane x = 0", project_onto_plane<0>},
    EdgeCase{"the plane y = 0", project_onto_plane<1>},
    EdgeCase{"the plane z = 0", project_onto_plane<2>},
    EdgeCase{"unit masses at integer coordinates", arrange_on_integer_lattice},
    EdgeCase{"equal masses", equalize_masses},
    EdgeCase{"nearly equal masses", nearly_equalize_masses},
    EdgeCase{"a nearly planar system", compress_z_axis},
    EdgeCase{"compact clusters of consecutive bodies", cluster_consecutive_bodies},
    EdgeCase{"mirror symmetry", mirror_bodies},
    EdgeCase{"negative coordinates only", [](Problem& p) { p = translate_problem(p, {-3, -3, -3}); }},
    EdgeCase{"a tight binary far from the origin", add_tight_binary},
    EdgeCase{"one dominant mass", add_dominant_mass},
    EdgeCase{"eps much larger than the system", [](Problem& p) { p.law.eps2 *= 0x1p24; }},
    EdgeCase{"eps much smaller than every distance", [](Problem& p) { p.law.eps2 *= 0x1p-34; }},
    EdgeCase{"very small lengths and masses", [](Problem& p) { p = scale_problem(p, 0x1p-12, 0x1p-12); }},
    EdgeCase{"very large lengths and masses", [](Problem& p) { p = scale_problem(p, 0x1p18, 0x1p30); }},
    EdgeCase{"very small masses", [](Problem& p) { p = scale_problem(p, 1, 0x1p-52); }},
    EdgeCase{"G in SI units", use_si_gravitational_constant},
};

}  // namespace

std::span<const EdgeCase> list_edge_cases() { return edge_case_table; }

void apply_to_subrange(const EdgeCase& edge_case, const Problem& problem, std::span<Body> bodies) {
  Problem subproblem = problem;
  subproblem.bodies.assign_range(bodies);
  edge_case.transform_problem(subproblem);
  std::ranges::copy(subproblem.bodies, bodies.begin());
}

Problem generate_combined_edge_cases(std::size_t body_count, Random& random) {
  Problem problem = make_nominal_problem(body_count, random);
  const std::size_t edge_case_count = 1 + random.sample_index(3);
  for (std::size_t k = 0; k < edge_case_count; ++k) {
    const EdgeCase& edge_case = edge_case_table[random.sample_index(edge_case_table.size())];
    const std::size_t length = 1 + random.sample_index(body_count);
    const std::size_t first_index = random.sample_index(body_count - length + 1);
    if (random.sample_index(3) == 0) {
      edge_case.transform_problem(problem);
    } else {
      apply_to_subrange(edge_case, problem, std::span(problem.bodies).subspan(first_index, length));
    }
  }
  problem.potential_requested = random.sample_index(2) == 0;
  if (random.sample_index(2) == 0 &&
      !has_coincident_bodies(round_to_precision(problem.bodies, Precision::f32))) {
    problem.law.eps2 = 0;
  }
  return problem;
}

}  // namespace plumbline::properties
