#pragma once

#include <span>
#include <vector>

#include "backends/device/joined_source.hpp"
#include "backends/glsl/instrumentation.hpp"
#include "backends/glsl/shared_accesses.hpp"

namespace plumbline::backends::glsl {

/// The events of one work group.
struct AccessLog {
  std::vector<AccessEvent> events;
  std::size_t invocation_count = 0;
  bool is_complete = true;  ///< False if events were dropped.
};

/// Throws KernelFault for a data race, an out-of-bounds index or a divergent barrier. Two invocations race if
/// they access the same shared value between the same two barriers and one of them modifies it, regardless of
/// the order in which they ran.
void check_access_log(AccessLog log, std::span<const AccessSite> sites, const device::JoinedSource& source);

}  // namespace plumbline::backends::glsl
