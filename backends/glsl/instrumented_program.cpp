#include "backends/glsl/instrumented_program.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/glsl/race_detector.hpp"

namespace plumbline::backends::glsl {
namespace {

/// About four million accesses by one group, or 64 MiB. If the log overflows, the recorded part is still
/// checked.
constexpr std::uint32_t max_event_count = 1U << 22U;

/// A launch with more groups than this runs several in each batch.
constexpr std::size_t max_batch_count = 64;

bool has_token_with_prefix(const TokenSequence& tokens, std::string_view prefix) {
  return std::ranges::any_of(tokens, [prefix](const Token& token) { return token.text.starts_with(prefix); });
}

}  // namespace

InstrumentedProgram::InstrumentedProgram(DeviceState& state, const device::Build& build)
    : GlslProgram(state, build),
      has_atomics_(has_token_with_prefix(get_tokens(), "atomic") ||
                   has_token_with_prefix(get_tokens(), "imageAtomic")) {
  SourceEditor editor(get_source().get_text());
  // Subgroup barriers also order accesses. The log does not record them, so it would show false races.
  if (!has_token_with_prefix(get_tokens(), "subgroupBarrier")) {
    sites_ = instrument_shared_accesses(get_tokens(), editor);
  }
  load_instrumented_shader(add_race_detection(std::move(editor), get_tokens()), build);
  state.control_buffer.reserve(sizeof(ControlHeader) + max_event_count * sizeof(AccessEvent));
}

device::Bytes InstrumentedProgram::download_memory() const {
  device::Bytes bytes(get_state().memory_size);
  get_state().memory.read_bytes(0, bytes);
  return bytes;
}

void InstrumentedProgram::check_logged_accesses(const ControlHeader& header) const {
  AccessLog log{.events = std::vector<AccessEvent>(std::min(header.event_count, header.log_capacity)),
                .invocation_count = device::get_element_count(*get_signature(0).fixed_group_size),
                .is_complete = header.event_count <= header.log_capacity};
  get_state().control_buffer.read_bytes(sizeof(ControlHeader), std::as_writable_bytes(std::span(log.events)));
  check_access_log(std::move(log), sites_, get_source());
}

/// Accesses are logged only in ascending order.
void InstrumentedProgram::run_groups_serially(const device::Launch& launch, GroupOrder order) {
  const bool is_ascending = order == GroupOrder::ascending;
  const std::size_t group_count = device::get_element_count(launch.group_counts);
  const std::size_t batch_count = std::min(group_count, max_batch_count);
  for (std::size_t index = 0; index < batch_count; ++index) {
    const std::size_t batch_index = is_ascending ? index : batch_count - 1 - index;
    get_state().write_control_header(
        {.first_group = static_cast<std::uint32_t>(batch_index * group_count / batch_count),
         .last_group = static_cast<std::uint32_t>((batch_index + 1) * group_count / batch_count - 1),
         .log_capacity = is_ascending ? max_event_count : 0});
    GlslProgram::launch_kernel(launch);
    const ControlHeader header = get_state().read_control_header();
    if (is_ascending) check_logged_accesses(header);
  }
}

void InstrumentedProgram::launch_kernel(const device::Launch& launch) {
  const device::Bytes initial_memory = download_memory();
  run_groups_serially(launch, GroupOrder::ascending);
  if (has_atomics_ || launch.group_counts == device::Extent{1, 1, 1}) return;
  const device::Bytes ascending_result = download_memory();
  get_state().memory.write_bytes(0, initial_memory);
  run_groups_serially(launch, GroupOrder::descending);
  const device::Bytes descending_result = download_memory();
  for (const device::Region& region : get_state().regions) {
    if (std::ranges::equal(std::span(ascending_result).subspan(region.offset, region.size),
                           std::span(descending_result).subspan(region.offset, region.size))) {
      continue;
    }
    throw KernelFault(
        KernelFault::Kind::race,
        fmt::format(
            "data race between work groups of {}: buffer '{}' depends on their execution order, so one "
            "group overwrites data that another still uses, as in an in-place update",
            get_source().get_main_file(), region.name));
  }
}

}  // namespace plumbline::backends::glsl
