#include "properties/inputs/extent.hpp"

#include <algorithm>
#include <cmath>

#include "properties/bounds/spacing.hpp"

namespace plumbline::properties {
namespace {

/// Bounds on the binary exponent of the product of any subset of the added factors.
struct ProductRange {
  int min_exponent = 0;
  int max_exponent = 0;

  void add_factor(double min_value, double max_value) {
    min_exponent += std::ilogb(std::clamp(min_value, 0x1p-1070, 1.0));
    max_exponent += std::ilogb(std::clamp(max_value, 1.0, 0x1p1023)) + 1;
  }

  bool is_representable(Precision precision) const {
    const int exponent_limit = -std::ilogb(get_min_normal(precision));
    return min_exponent >= -exponent_limit && max_exponent <= exponent_limit;
  }
};

}  // namespace

SystemExtent compute_extent(const Bodies& bodies) {
  SystemExtent extent;
  if (bodies.empty()) return extent;
  Vec3 box_min = bodies[0].position;
  Vec3 box_max = box_min;
  double min_mass = HUGE_VAL;
  double second_min_mass = HUGE_VAL;
  for (const Body& body : bodies) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      extent.is_finite =
          extent.is_finite && std::isfinite(body.position[axis] + body.velocity[axis] + body.mass);
      box_min[axis] = std::min(box_min[axis], body.position[axis]);
      box_max[axis] = std::max(box_max[axis], body.position[axis]);
    }
    extent.total_mass += body.mass;
    extent.max_mass = std::max(extent.max_mass, body.mass);
    if (body.mass <= 0) continue;
    second_min_mass = std::min(second_min_mass, std::max(min_mass, body.mass));
    min_mass = std::min(min_mass, body.mass);
  }
  if (!extent.is_finite) return extent;
  if (std::isfinite(min_mass)) extent.min_mass = min_mass;
  if (std::isfinite(second_min_mass)) extent.second_min_mass = second_min_mass;
  extent.diameter = norm(box_max - box_min);
  const Spacing spacing = compute_spacing(bodies);
  extent.has_coincident_bodies = spacing.has_coincident_pair;
  extent.min_distance = spacing.min_distance.value_or(1);
  return extent;
}

bool is_in_safe_range(const SystemExtent& extent, const ForceLaw& law, const Contract& contract) {
  if (!extent.is_finite || (extent.has_coincident_bodies && law.eps2 == 0)) return false;
  // s is the softened distance. With eps2 > 0 a kernel may evaluate the self term, which is 0 times eps^-3.
  const double min_s = law.eps2 > 0 ? std::sqrt(law.eps2) : extent.min_distance;
  const double max_s = std::max(min_s, std::sqrt(extent.diameter * extent.diameter + law.eps2));
  const double min_s3 = min_s * min_s * min_s;
  const double max_s3 = max_s * max_s * max_s;

  ProductRange sixth_power;
  sixth_power.add_factor(min_s3 * min_s3, max_s3 * max_s3);

  ProductRange pair_term;
  pair_term.add_factor(law.g, law.g);
  pair_term.add_factor(extent.min_mass, extent.total_mass);
  pair_term.add_factor(extent.second_min_mass, extent.max_mass);
  pair_term.add_factor(std::min({extent.min_distance, extent.min_distance / min_s3, 1 / max_s3}),
                       std::max(1 / min_s3, max_s));
  return sixth_power.is_representable(get_coarsest_precision(contract)) &&
         pair_term.is_representable(get_working_precision(contract));
}

}  // namespace plumbline::properties
