#pragma once

#include <cstddef>

#include "properties/execution/check_context.hpp"

namespace plumbline::properties::tree {

/// The factor by which a tree check multiplies its number of random cases.
inline std::size_t get_round_count(const CheckContext& context) {
  return context.get_config().thorough ? 8 : 1;
}

/// The largest body count of the tree checks. It is above 2^16 on a GPU, and on a CPU in thorough mode.
inline std::size_t get_large_body_count(const CheckContext& context) {
  const DeviceClass device = context.get_kernel().get_device_class();
  const bool is_extended =
      device == DeviceClass::gpu || (device == DeviceClass::cpu && context.get_config().thorough);
  return context.get_domain().round_body_count(is_extended ? 70001 : 4099);
}

}  // namespace plumbline::properties::tree
