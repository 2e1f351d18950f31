#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include "snapshots/snapshot.hpp"

namespace plumbline::snapshots {

/// A per-body scalar. Code compares enumerators, so their order matters: the members of Body, then those of
/// Field, then metadata. The components of a vector are consecutive.
enum class Quantity { mass, x, y, z, vx, vy, vz, ax, ay, az, potential, softening, type, time, ignored };
constexpr auto list_enum_names(Quantity) {
  return std::array{"m",  "x",  "y",         "z",   "vx",   "vy", "vz", "ax",
                    "ay", "az", "potential", "eps", "type", "t",  "_"};
}

constexpr Quantity get_component(Quantity x_component, std::size_t axis) {
  return static_cast<Quantity>(std::to_underlying(x_component) + axis);
}

/// Selects the quantities that a reader stores.
struct ReadRequest {
  SnapshotOptions options;
  bool results_only = false;  ///< Read accelerations and potentials, but no bodies.

  bool is_requested(Quantity quantity) const {
    if (quantity >= Quantity::ax && quantity <= Quantity::potential)
      return options.stored_field || results_only;
    return quantity != Quantity::ignored && !results_only;
  }
};

}  // namespace plumbline::snapshots
