#include "backends/device/launch_shape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace plumbline::backends::device {
namespace {

/// Devices use 32-bit thread indices in each dimension.
constexpr std::size_t max_threads_per_dimension = std::size_t{1} << 32U;

Extent evaluate_extent(std::span<const Expression> sizes, const VariableValues& values) {
  Extent extent{1, 1, 1};
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) extent[axis] = sizes[axis].compute_count(values);
  return extent;
}

std::string format_extent(const Extent& extent) {
  return extent[1] * extent[2] == 1 ? std::to_string(extent[0])
                                    : fmt::format("{} x {} x {}", extent[0], extent[1], extent[2]);
}

/// Returns a power of two, because some drivers recompile the kernel for each group size.
Extent choose_default_group_size(const PassConfig& pass, const Extent& grid_size,
                                 const VariableValues& values) {
  const std::size_t preferred_size = values[Variable::is_gpu] != 0 ? 256 : 64;
  return {pass.grid_size_counts_groups ? 1 : std::gcd(grid_size[0], preferred_size), 1, 1};
}

Extent evaluate_group_size(const PassConfig& pass, const Signature& signature, const VariableValues& values) {
  const Extent group_size = evaluate_extent(pass.group_size, values);
  for (std::size_t axis = 0; axis < pass.group_size.size(); ++axis) {
    if (group_size[axis] == 0) {
      pass.group_size[axis].throw_error(
          fmt::format("is 0 at n = {}; expected a group size >= 1", values[Variable::body_count]));
    }
    if (group_size[axis] > max_group_size) {
      throw ApiLimitError(fmt::format("the work group has {} threads; expected at most {}", group_size[axis],
                                      max_group_size));
    }
  }
  if (signature.fixed_group_size && group_size != *signature.fixed_group_size) {
    throw InputError(fmt::format("{}: group = {}, but the source declares a group size of {}", pass.location,
                                 format_extent(group_size), format_extent(*signature.fixed_group_size)));
  }
  return group_size;
}

}  // namespace

Launch compute_launch_shape(const PassConfig& pass, const Signature& signature,
                            const VariableValues& values) {
  const Extent grid_size = evaluate_extent(pass.grid_size, values);
  Launch launch{.dimension_count = std::max(pass.grid_size.size(), pass.group_size.size()),
                .group_size = pass.group_size.empty()
                                  ? signature.fixed_group_size.value_or(
                                        choose_default_group_size(pass, grid_size, values))
                                  : evaluate_group_size(pass, signature, values),
                .shared_bytes = pass.shared_bytes.compute_count(values)};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t group_size = launch.group_size[axis];
    launch.group_counts[axis] =
        pass.grid_size_counts_groups ? grid_size[axis] : round_up(grid_size[axis], group_size) / group_size;
    if (launch.group_counts[axis] > max_threads_per_dimension / group_size) {
      throw ApiLimitError(
          fmt::format("the launch has {} groups of {} threads in dimension {}; expected at most 2^32 threads",
                      launch.group_counts[axis], group_size, axis));
    }
    if (group_size > 1) launch.dimension_count = std::max(launch.dimension_count, axis + 1);
  }
  return launch;
}

}  // namespace plumbline::backends::device
