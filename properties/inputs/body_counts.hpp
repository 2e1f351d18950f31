#pragma once

#include <cstddef>
#include <vector>

#include "model/kernel.hpp"

// Problem sizes depend on the device class and never on a timer, so a slow machine runs the same test cases.
namespace plumbline::properties {

/// One value for each device class.
template <class Value>
struct DeviceTable {
  Value simulated;
  Value cpu;
  Value gpu;

  constexpr Value operator[](DeviceClass device_class) const {
    if (device_class == DeviceClass::simulated) return simulated;
    return device_class == DeviceClass::cpu ? cpu : gpu;
  }
};

/// The body counts at which the checks `dense` and `census` run.
struct BodyCountTable {
  std::vector<std::size_t> dense;          ///< Systems in which every body has mass.
  std::vector<std::size_t> pair_coverage;  ///< Every pair is certified.
  std::vector<std::size_t> spot_check;     ///< At most three launches each.

  /// The maximum number of pair interactions for one pair coverage size. A very loose contract needs more.
  double max_pair_count = 0;
};

BodyCountTable make_body_count_table(DeviceClass device_class, bool thorough);

/// Common sizes of a SIMD vector, warp, block or tile, in increasing order.
std::vector<std::size_t> list_likely_tile_sizes();

}  // namespace plumbline::properties
