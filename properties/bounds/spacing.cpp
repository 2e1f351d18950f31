#include "properties/bounds/spacing.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <span>
#include <tuple>

#include "oracle/coincidence.hpp"

namespace plumbline::properties {
namespace {

std::vector<Vec3> list_distinct_positions(const Bodies& bodies) {
  std::vector<Vec3> points(std::from_range, bodies | std::views::transform(&Body::position));
  std::ranges::sort(points, {}, [](const Vec3& point) { return std::tie(point.x, point.y, point.z); });
  points.erase(std::ranges::unique(points).begin(), points.end());
  return points;
}

using AxisSet = std::bitset<3>;

std::size_t find_widest_axis(std::span<const Vec3> points, AxisSet axes) {
  Vec3 width{-1, -1, -1};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!axes[axis]) continue;
    const auto [low, high] =
        std::ranges::minmax(points, {}, [axis](const Vec3& point) { return point[axis]; });
    width[axis] = high[axis] - low[axis];
  }
  return width.x >= std::max(width.y, width.z) ? 0 : width.y >= width.z ? 1 : 2;
}

/// Lowers `min_distance` to the smallest distance between the points, which it reorders. It recurses into
/// both halves, and then into the slab around the splitting plane with one axis fewer (Bentley 1980).
void update_min_distance(std::span<Vec3> points, AxisSet axes, double& min_distance) {
  constexpr std::size_t max_brute_force_count = 12;
  if (points.size() <= max_brute_force_count || axes.none()) {
    for (std::size_t i = 1; i < points.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) min_distance = std::min(min_distance, norm(points[i] - points[j]));
    }
    return;
  }
  const std::size_t axis = find_widest_axis(points, axes);
  const std::size_t middle = points.size() / 2;
  std::ranges::nth_element(points, points.subspan(middle).begin(), {},
                           [axis](const Vec3& point) { return point[axis]; });
  const double plane = points[middle][axis];
  update_min_distance(points.first(middle), axes, min_distance);
  update_min_distance(points.subspan(middle), axes, min_distance);
  const auto outside_slab = std::ranges::partition(
      points, [&](const Vec3& point) { return std::abs(point[axis] - plane) < min_distance; });
  update_min_distance({points.begin(), outside_slab.begin()}, axes.reset(axis), min_distance);
}

}  // namespace

Spacing compute_spacing(const Bodies& bodies) {
  std::vector<Vec3> points = list_distinct_positions(bodies);
  Spacing spacing{.has_coincident_pair = points.size() < bodies.size()};
  if (points.size() > 1) update_min_distance(points, AxisSet().set(), spacing.min_distance.emplace(HUGE_VAL));
  return spacing;
}

bool has_coincident_bodies(const Bodies& bodies) {
  return oracle::find_coincident_pair(bodies, std::views::iota(0UZ, bodies.size())).has_value();
}

}  // namespace plumbline::properties
