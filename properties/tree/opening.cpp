// A cell that contains two sources at a distance l along an axis has a side of at least l. So if a target at
// distance D does not get their direct sum, a cell was accepted at an opening angle of at least l / D.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "model/initial_conditions.hpp"
#include "properties/tree/check_sizes.hpp"
#include "properties/tree/checks.hpp"
#include "properties/tree/probe_checker.hpp"
#include "properties/tree/shapes.hpp"

namespace plumbline::properties::tree {
namespace {

/// The number of targets, and also of bodies around the pair, so that a median split separates the two
/// groups.
constexpr std::size_t group_body_count = 128;

/// The variables of the angle search.
struct PairGeometry {
  double low = 0;   ///< The coordinate of the heavier source along the pair's axis.
  double high = 1;  ///< That of the lighter source.
  double target_distance = 0;
};

/// The constants of one angle search.
struct SearchConfig {
  std::size_t axis = 0;
  Vec3 offset;
  Vec3 target_direction;
  double light_mass_fraction = 0;
  std::size_t inner_tracer_count = 0;  ///< Tracers between the sources make their cell an internal one.
  double target_scatter = 0;  ///< Detects a group opening test that ignores some members of the group.
  double root_half_side = 0;  ///< The argument of add_root_corners; 0 for no corners.
  double eps2 = 0;
  std::uint64_t seed = 0;
};

SearchConfig make_search_config(std::size_t search_index, double theta, Random& random) {
  const double min_half_side = 32 / theta;
  const std::array half_sides{min_half_side, 0.0, std::max(min_half_side, random.sample_log_uniform(8, 11)),
                              random.sample_log_uniform(11, 14)};
  return {.axis = search_index % 3,
          .offset = 4.0 * random.sample_unit_ball(),
          .target_direction = random.sample_unit_vector(),
          .light_mass_fraction = random.sample_uniform(0.2, 0.4),
          .inner_tracer_count = search_index % 6 == 5 ? random.sample_index(4) : group_body_count - 2,
          .target_scatter = search_index % 4 == 1 ? 0.5 : 0x1p-7,
          .root_half_side = half_sides[search_index / 3 % half_sides.size()],
          .eps2 = search_index % 5 == 4 ? 0x1p-4 : 0,
          .seed = random.next_u64()};
}

Probe make_pair_probe(const SearchConfig& config, const PairGeometry& geometry) {
  Random random(config.seed);
  const auto interpolate_position = [&](double fraction) {
    Vec3 position = config.offset;
    position[config.axis] += geometry.low + fraction * (geometry.high - geometry.low);
    return position;
  };
  Probe probe{.bodies = {{.position = interpolate_position(0), .mass = 1 - config.light_mass_fraction},
                         {.position = interpolate_position(1), .mass = config.light_mass_fraction}},
              .law = {.g = 1, .eps2 = config.eps2}};
  if (config.root_half_side > 0) add_root_corners(probe.bodies, config.root_half_side, random);
  for (std::size_t k = 0; k < config.inner_tracer_count; ++k) {
    add_tracers(probe.bodies, {interpolate_position((k + 1.0) / (config.inner_tracer_count + 1)), 0x1p-9, 1},
                random);
  }
  const Vec3 center_of_mass = interpolate_position(config.light_mass_fraction);
  for (std::size_t k = 0; k < group_body_count; ++k) {
    const Vec3 direction = config.target_direction + config.target_scatter * random.sample_unit_ball();
    const double distance =
        geometry.target_distance * random.sample_uniform(1, 1 + 2 * config.target_scatter);
    probe.bodies.push_back({.position = center_of_mass + distance / norm(direction) * direction});
  }
  return probe;
}

enum class SearchMove { decrease_low, increase_high, approach_targets };

PairGeometry apply_search_move(PairGeometry geometry, SearchMove move, double relative_step) {
  const double length = geometry.high - geometry.low;
  if (move == SearchMove::decrease_low) geometry.low -= relative_step * length;
  if (move == SearchMove::increase_high) geometry.high += relative_step * length;
  if (move == SearchMove::approach_targets) geometry.target_distance /= 1 + relative_step;
  return geometry;
}

/// Finds the largest opening angle at which a pair is merged. A random pair is usually much smaller than its
/// cell, so the search moves the sources apart and the targets closer while the pair stays merged.
class AngleSearch {
 public:
  explicit AngleSearch(const ProbeChecker& checker) : checker_(&checker) {}

  /// The probe's largest accepted angle. A violation of TreeInvariant::must_open is deferred until
  /// finish_search, so that the diagnosis reports the largest angle of all probes.
  double measure_angle(const Probe& probe) {
    std::optional<ProbeResult> result = checker_->run_probe(checker_->scale_for_fixed_softening(probe));
    if (!result) return 0;
    const double angle = result->find_max_accepted_angle();
    const bool exceeds_theta = std::ranges::any_of(result->targets, [&](const ProbeTarget& target) {
      return target.invariant == TreeInvariant::must_open &&
             !result->is_acceleration_within(target.direct_sum);
    });
    if (!exceeds_theta) checker_->record_result(*result);
    if (exceeds_theta && angle > max_angle_) deferred_failure_ = std::move(result);
    max_angle_ = std::max(max_angle_, angle);
    return angle;
  }

  /// Runs a coordinate ascent. Returns false if the pair was never merged, for example because a face of a
  /// large cell lies between the sources.
  bool maximize_angle(const SearchConfig& config, double theta) {
    using enum SearchMove;
    PairGeometry best_geometry{.target_distance = 16 / theta};
    double best_angle = 0;
    for (int attempt = 0; attempt < 5 && best_angle == 0; ++attempt) {
      best_geometry.target_distance /= 2;
      best_angle = measure_angle(make_pair_probe(config, best_geometry));
    }
    // The relative steps are 1/2, 1/2, 1/2, 1/4, ... 1/64.
    for (int iteration = -2; iteration < 6 && best_angle > 0; ++iteration) {
      const double step = std::ldexp(0.5, -std::max(iteration, 0));
      for (const SearchMove move : {decrease_low, increase_high, approach_targets}) {
        const PairGeometry geometry = apply_search_move(
            best_geometry, move, move == approach_targets && iteration < 0 ? 2 * step : step);
        const double angle = measure_angle(make_pair_probe(config, geometry));
        if (angle > best_angle) best_geometry = geometry;
        best_angle = std::max(best_angle, angle);
      }
    }
    return best_angle > 0;
  }

  /// Fails the check if an angle exceeded theta. Otherwise returns the largest angle.
  double finish_search() const {
    if (deferred_failure_) checker_->record_result(*deferred_failure_);
    return max_angle_;
  }

 private:
  const ProbeChecker* checker_;
  double max_angle_ = 0;
  std::optional<ProbeResult> deferred_failure_;
};

/// Two nearby sources in a standard distribution, whose cells have realistic shapes and depths.
Probe make_embedded_pair_probe(std::size_t launch, Random& random) {
  const std::span<const Distribution> distributions = list_distributions();
  Bodies bodies = clear_masses(distributions[launch % distributions.size()].make_bodies(400, random));
  const Vec3 first_position = bodies[0].position;
  std::ranges::stable_sort(bodies, {},
                           [&](const Body& body) { return norm(body.position - first_position); });
  bodies[0].mass = 1;
  bodies[1 + random.sample_index(60)].mass = random.sample_uniform(0.25, 1);
  return {.bodies = scale_positions(shuffle_bodies(bodies, random), 16)};
}

/// A very light source that dominates the field near it. It detects a tree that skips cells whose mass is a
/// small fraction of the total.
Probe make_light_source_probe(Random& random) {
  Probe probe{.bodies = clear_masses(make_uniform_cube(300, random))};
  probe.bodies[0].mass = random.sample_log_uniform(-28, -20);
  probe.bodies[1] = {.position = 0x1p13 * random.sample_unit_vector(), .mass = 1};
  add_tracers(probe.bodies, {8.0 * random.sample_unit_vector(), 0.5, group_body_count}, random);
  return probe;
}

/// A heavy and a light source at opposite corners of a cell. The center of mass is sqrt(3) sides from the
/// light one, so a purely geometric test accepts the cell for any theta above 0.58.
Probe make_corner_pair_probe(std::size_t launch, Random& random) {
  const double side = std::ldexp(1, -static_cast<int>(launch % 3));
  const Vec3 diagonal{1, 1, 1};
  const double margin = side * random.sample_log_uniform(-7, -4);
  const Vec3 low_corner = margin * diagonal;
  const Vec3 high_corner = (side - margin) * diagonal;
  const bool is_heavy_low = launch % 2 == 0;
  Bodies bodies{{.position = is_heavy_low ? low_corner : high_corner, .mass = 1},
                {.position = is_heavy_low ? high_corner : low_corner, .mass = 0x1p-6},
                {.position = {}},
                {.position = diagonal}};
  for (const Vec3& corner : {low_corner, high_corner}) {
    add_tracers(bodies, {corner, margin / 2, group_body_count / 2 - 1}, random);
  }
  if (side < 1) add_tracers(bodies, {0.9 * diagonal, 0.05, group_body_count}, random);
  return {.bodies = scale_positions(bodies, 16)};
}

}  // namespace

void check_opening(CheckContext& context) {
  constexpr int max_attempts_per_search = 6;
  const ProbeChecker checker(context);
  const bool is_geometric = has_geometric_theta(context.get_contract());
  // With another criterion theta need not be an angle, so the effective angle is only reported.
  const double theta = is_geometric ? context.get_contract().theta : 0.5;
  const std::size_t search_count = is_geometric ? 12 * get_round_count(context) : 4;
  Random random = context.make_random();
  AngleSearch search(checker);
  for (std::size_t launch = 0; launch < 2 * search_count; ++launch) {
    search.measure_angle(make_embedded_pair_probe(launch, random));
  }
  for (std::size_t search_index = 0; search_index < context.get_domain().limit_case_count(search_count);
       ++search_index) {
    for (int attempt = 0; attempt < max_attempts_per_search; ++attempt) {
      if (search.maximize_angle(make_search_config(search_index, theta, random), theta)) break;
    }
  }
  const double effective_theta = search.finish_search();
  for (int launch = 0; is_geometric && launch < 4; ++launch)
    checker.check_probe(make_light_source_probe(random));

  CheckResult& result = context.get_result();
  if (effective_theta == 0) {
    result.verdict = Verdict::uninformative;
    result.detail = "no merged pair was detected";
    return;
  }
  result.measurements.push_back({"effective_theta", effective_theta});
  result.detail = fmt::format("effective theta {:.3g}, {}", effective_theta,
                              is_geometric ? fmt::format("declared {:.3g}", theta) : "not declared");
}

void check_own_cell(CheckContext& context) {
  const ProbeChecker checker(context);
  Random random = context.make_random();
  for (std::size_t launch = 0; launch < 18 * get_round_count(context); ++launch) {
    checker.check_probe(checker.scale_for_fixed_softening(make_corner_pair_probe(launch, random)));
  }
}

}  // namespace plumbline::properties::tree
