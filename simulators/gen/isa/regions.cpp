#include "simulators/gen/isa/regions.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace plumbline::simulators::gen {
namespace {

bool holds_for_all_channels(unsigned channel_count, const auto& predicate) {
  return std::ranges::all_of(std::views::iota(0U, channel_count), predicate);
}

}  // namespace

bool has_legal_region(const Operand& source, unsigned channel_count) {
  const auto [vertical_stride, width, horizontal_stride] = source.region;
  if (vertical_stride > 32 || horizontal_stride > 4) return false;
  if (width > channel_count || !std::has_single_bit(width)) return false;
  if (std::popcount(vertical_stride) > 1 || std::popcount(horizontal_stride) > 1) return false;
  if (width == 1) return horizontal_stride == 0 && (channel_count > 1 || vertical_stride == 0);
  if (vertical_stride == 0 && horizontal_stride == 0) return false;
  if (width == channel_count && vertical_stride != width * horizontal_stride) return false;
  // A row must not cross a register boundary.
  return holds_for_all_channels(channel_count, [&](unsigned channel) {
    const unsigned row_start = channel - channel % source.region.width;
    return source.get_channel_offset(channel) / register_bytes ==
           source.get_channel_offset(row_start) / register_bytes;
  });
}

Region legalize_region(const Operand& source, unsigned channel_count) {
  if (has_legal_region(source, channel_count)) return source.region;
  for (unsigned width = channel_count; width >= 1; width /= 2) {
    const unsigned horizontal_stride = width == 1 ? 0 : source.region.get_element_index(1);
    const unsigned vertical_stride =
        width == channel_count ? width * horizontal_stride : source.region.get_element_index(width);
    Operand candidate = source;
    candidate.region = {vertical_stride, width, horizontal_stride};
    const auto is_same_element = [&](unsigned channel) {
      return candidate.get_channel_offset(channel) == source.get_channel_offset(channel);
    };
    if (has_legal_region(candidate, channel_count) &&
        holds_for_all_channels(channel_count, is_same_element)) {
      return candidate.region;
    }
  }
  return source.region;
}

bool spans_multiple_registers(const Operand& operand, unsigned channel_count) {
  return !holds_for_all_channels(
      channel_count, [&](unsigned channel) { return operand.get_channel_offset(channel) < register_bytes; });
}

bool is_split_evenly(const Operand& operand, unsigned channel_count) {
  const unsigned half_count = channel_count / 2;
  return holds_for_all_channels(half_count, [&](unsigned channel) {
    const unsigned offset = operand.get_channel_offset(channel);
    return offset < register_bytes &&
           operand.get_channel_offset(channel + half_count) == offset + register_bytes;
  });
}

}  // namespace plumbline::simulators::gen
