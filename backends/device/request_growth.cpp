#include "backends/device/request_growth.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "backends/device/launch_shape.hpp"

namespace plumbline::backends::device {
namespace {

/// Requests are evaluated at this size if the contract allows it. Linear buffers of this size fit in a GPU.
constexpr std::size_t max_probe_body_count = std::size_t{1} << 24U;

/// GPUs have at most a few hundred KiB per group, and CPU devices a few MiB.
constexpr double max_local_bytes = 0x1p24;

/// A buffer that grows as N^2 is tolerated up to this size, which the largest devices have.
constexpr double max_quadratic_buffer_bytes = 0x1p36;

VariableValues replace_body_count(const DeviceKernelConfig& config, VariableValues values,
                                  double body_count) {
  values[Variable::body_count] = body_count;
  const double multiple = std::max(1.0, config.padding_multiple.compute_value(values));
  values[Variable::padded_body_count] = std::ceil(body_count / multiple) * multiple;
  return values;
}

std::optional<std::string> find_unbounded_group_request(const PassConfig& pass,
                                                        const VariableValues& values) {
  if (pass.condition.compute_value(values) == 0 || pass.repeat_count.compute_value(values) == 0)
    return std::nullopt;
  double thread_count = 1;
  for (const Expression& size : pass.group_size) thread_count *= size.compute_value(values);
  if (thread_count > max_group_size) return "the work-group size grows with N";
  double local_bytes = pass.shared_bytes.compute_value(values);
  for (const ArgumentConfig& argument : pass.arguments) {
    if (argument.kind == ArgumentConfig::Kind::local_memory) {
      local_bytes += argument.expressions.front().compute_value(values);
    }
  }
  if (local_bytes > max_local_bytes) return "the local memory of a work group grows with N";
  return std::nullopt;
}

}  // namespace

std::optional<std::string> find_unbounded_request(const DeviceKernelConfig& config,
                                                  const VariableValues& values) {
  const auto body_count = static_cast<double>(round_body_count(max_probe_body_count, config.contract));
  const VariableValues full_size = replace_body_count(config, values, body_count);
  const VariableValues half_size = replace_body_count(config, values, std::ceil(body_count / 2));
  for (const PassConfig& pass : config.passes) {
    if (auto description = find_unbounded_group_request(pass, full_size)) return description;
  }
  for (const BufferConfig& buffer : config.buffers) {
    const double record_count = buffer.record_count.compute_value(full_size);
    // Doubling N doubles a linear buffer and quadruples a quadratic one.
    if (record_count * static_cast<double>(buffer.stride) > max_quadratic_buffer_bytes &&
        record_count >= 3 * buffer.record_count.compute_value(half_size)) {
      return fmt::format("buffer '{}' grows at least as N^2", buffer.name);
    }
  }
  return std::nullopt;
}

}  // namespace plumbline::backends::device
