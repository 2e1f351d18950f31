#include "backends/device/memory_image.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "backends/device/packing.hpp"
#include "backends/worker/watchdog.hpp"

namespace plumbline::backends::device {
namespace {

constexpr std::size_t max_allocation_bytes = std::size_t{64} << 30U;

/// Large enough for one work group of 1024 threads that each overrun the buffer by a float4.
constexpr std::size_t min_guard_bytes = 16384;
constexpr std::size_t front_guard_bytes = region_alignment;
constexpr std::size_t max_scratch_bytes_in_image = 65536;

/// A signaling NaN that is different for each buffer. An out-of-bounds thread computes its result from the
/// guard band of an input, and arithmetic preserves NaN payloads. With distinct payloads, the value that it
/// writes to the guard band of an output never equals the previous contents.
std::uint32_t make_guard_word(const BufferConfig& buffer, std::size_t buffer_index) {
  return (buffer.type == Scalar::f64 ? 0x7FF5A500 : 0x7FA5A500) + static_cast<std::uint32_t>(buffer_index);
}

void fill_with_word(std::span<std::byte> bytes, std::uint32_t word) {
  std::memcpy(bytes.data(), &word, sizeof word);
  for (std::size_t filled_size = sizeof word; filled_size < bytes.size(); filled_size *= 2) {
    std::memcpy(bytes.data() + filled_size, bytes.data(), std::min(filled_size, bytes.size() - filled_size));
  }
}

/// The byte offset of the first word that differs from `word`.
std::optional<std::size_t> find_modified_word(std::span<const std::byte> bytes, std::uint32_t word) {
  if (std::memcmp(bytes.data(), &word, sizeof word) == 0 &&
      std::memcmp(bytes.data(), bytes.data() + sizeof word, bytes.size() - sizeof word) == 0) {
    return std::nullopt;
  }
  std::size_t offset = 0;
  while (std::memcmp(bytes.data() + offset, &word, sizeof word) == 0) offset += sizeof word;
  return offset;
}

/// The limit is slightly below that of the worker's watchdog, which would report a memory leak in the kernel.
void require_host_memory(std::size_t byte_count, double body_count) {
  constexpr double gibibyte = 0x1p30;
  const double max_bytes = compute_memory_limit_bytes(static_cast<std::size_t>(body_count)) - gibibyte;
  if (static_cast<double>(byte_count) <= max_bytes) return;
  throw DeviceLimitError(fmt::format(
      "the buffers and their copies need {:.1f} GiB of host memory at N = {}; the limit is {:.1f} GiB",
      static_cast<double>(byte_count) / gibibyte, body_count, max_bytes / gibibyte));
}

[[noreturn]] void throw_underrun_fault(const Region& region) {
  throw KernelFault(KernelFault::Kind::out_of_bounds,
                    fmt::format("the kernel wrote before the start of buffer '{}'", region.name));
}

}  // namespace

void MemoryImage::compute_buffer_sizes(std::size_t body_count, const VariableValues& values) {
  placements_.resize(config_.buffers.size());
  for (std::size_t index = 0; index < placements_.size(); ++index) {
    const BufferConfig& buffer = config_.buffers[index];
    const std::size_t record_count = buffer.record_count.compute_count(values);
    if (!buffer.fields.empty() && record_count < body_count) {
      buffer.record_count.throw_error(
          fmt::format("is {} at n = {}; expected at least one record per body", record_count, body_count));
    }
    if (record_count > max_allocation_bytes / buffer.stride) {
      throw DeviceLimitError(fmt::format("buffer '{}' has {} records of {} bytes; the limit is {} GiB",
                                         buffer.name, record_count, buffer.stride,
                                         max_allocation_bytes >> 30U));
    }
    const std::size_t size = std::max(1UZ, buffer.records_offset + record_count * buffer.stride);
    Placement& placement = placements_[index];
    placement.region = {.name = buffer.name, .size = round_up(size, sizeof(std::uint32_t))};
    placement.record_count = record_count;
    placement.guard_word = make_guard_word(buffer, index);
    placement.is_in_image = buffer.role != BufferRole::scratch || size <= max_scratch_bytes_in_image;
  }
}

void MemoryImage::assign_offsets(const VariableValues& values) {
  placement_indices_.resize(placements_.size());
  std::ranges::iota(placement_indices_, 0UZ);
  has_swapped_ = false;
  address_order_ = placement_indices_;
  std::ranges::stable_partition(address_order_,
                                [&](std::size_t index) { return placements_[index].is_in_image; });
  allocation_size_ = front_guard_bytes;
  std::size_t image_size = allocation_size_;
  for (const std::size_t index : address_order_) {
    Region& region = placements_[index].region;
    region.offset = allocation_size_;
    allocation_size_ = round_up(region.offset + region.size + min_guard_bytes, region_alignment);
    region.guard_bytes = allocation_size_ - region.offset - region.size;
    if (placements_[index].is_in_image) image_size = allocation_size_;
  }
  if (allocation_size_ > max_allocation_bytes) {
    throw DeviceLimitError(fmt::format("the buffers need {} bytes; the limit is {} GiB", allocation_size_,
                                       max_allocation_bytes >> 30U));
  }
  // Except on a GPU, the device's allocation is also in host memory.
  require_host_memory(2 * image_size + (values[Variable::is_gpu] != 0 ? 0 : allocation_size_),
                      values[Variable::body_count]);
  initial_image_.resize(image_size);
  final_image_.resize(image_size);
}

void MemoryImage::pack_buffers(const Bodies& bodies, const VariableValues& values) {
  compute_buffer_sizes(bodies.size(), values);
  assign_offsets(values);
  const std::span image(initial_image_);
  const auto get_host_buffer = [&](std::size_t index) {
    const Region& region = placements_[index].region;
    return HostBuffer{config_.buffers[index], placements_[index].record_count,
                      image.subspan(region.offset, region.size)};
  };
  fill_with_word(image.first(front_guard_bytes), placements_[address_order_.front()].guard_word);
  for (std::size_t index = 0; index < placements_.size(); ++index) {
    if (!placements_[index].is_in_image) continue;
    const Region& region = placements_[index].region;
    fill_with_word(image.subspan(region.offset + region.size, region.guard_bytes),
                   placements_[index].guard_word);
    pack_buffer(get_host_buffer(index), bodies, config_.padding_mode, values);
  }
  for (std::size_t index = 0; index < placements_.size(); ++index) {
    if (!placements_[index].is_in_image) continue;
    const HostBuffer buffer = get_host_buffer(index);
    if (const auto swap_index = buffer.config.swap_index) {
      std::ranges::copy(get_initial_contents(*swap_index), buffer.bytes.begin());
    }
    poison_outputs(buffer, bodies.size());
  }
}

void MemoryImage::upload_buffers(Device& device) const {
  std::vector<Region> regions;
  regions.reserve(address_order_.size());
  for (const std::size_t index : address_order_) regions.push_back(placements_[index].region);
  device.allocate_memory(allocation_size_, regions);
  device.write_memory(0, initial_image_);
  for (const Placement& placement : placements_) {
    if (placement.is_in_image) continue;
    const Region& region = placement.region;
    device.fill_memory(region.offset, region.size, uninitialized_word);
    device.fill_memory(region.offset + region.size, region.guard_bytes, placement.guard_word);
  }
}

void MemoryImage::reset_zeroed_buffers(Device& device) const {
  for (std::size_t index = 0; index < placements_.size(); ++index) {
    const BufferConfig& buffer = config_.buffers[index];
    if (buffer.role != BufferRole::zeroed) continue;
    const Region& region = get_region(index);
    if (buffer.header_fields.empty()) {
      device.fill_memory(region.offset, region.size, 0);
    } else {
      device.write_memory(region.offset, get_initial_contents(index));
    }
  }
}

void MemoryImage::begin_next_step(Device& device) {
  for (std::size_t index = 0; index < placements_.size(); ++index) {
    if (const auto swap_index = config_.buffers[index].swap_index) {
      std::swap(placement_indices_[index], placement_indices_[*swap_index]);
    }
  }
  has_swapped_ = true;
  reset_zeroed_buffers(device);
}

void MemoryImage::download_buffers(Device& device) {
  device.read_memory(0, final_image_);
  for (Placement& placement : placements_) {
    if (placement.is_in_image) continue;
    placement.downloaded_guard_band.resize(placement.region.guard_bytes);
    device.read_memory(placement.region.offset + placement.region.size, placement.downloaded_guard_band);
  }
}

void MemoryImage::verify_unmodified_memory() const {
  const Placement& first_placement = placements_[address_order_.front()];
  if (find_modified_word(std::span(final_image_).first(front_guard_bytes), first_placement.guard_word)) {
    throw_underrun_fault(first_placement.region);
  }
  for (std::size_t order_index = 0; order_index < address_order_.size(); ++order_index) {
    verify_guard_band(order_index);
  }
  for (std::size_t index = 0; index < placements_.size(); ++index) {
    const bool was_used_as_output = has_swapped_ && is_swap_target(config_.buffers, index);
    if (config_.buffers[index].role == BufferRole::input && !was_used_as_output) verify_input(index);
  }
}

void MemoryImage::verify_guard_band(std::size_t order_index) const {
  const Placement& placement = placements_[address_order_[order_index]];
  const Region& region = placement.region;
  const auto guard_band =
      placement.is_in_image ? std::span(final_image_).subspan(region.offset + region.size, region.guard_bytes)
                            : std::span(placement.downloaded_guard_band);
  const auto offset = find_modified_word(guard_band, placement.guard_word);
  if (!offset) return;
  // A write near the end of the band is attributed to the next buffer.
  if (*offset + front_guard_bytes >= guard_band.size() && order_index + 1 < address_order_.size()) {
    throw_underrun_fault(placements_[address_order_[order_index + 1]].region);
  }
  const std::size_t stride = config_.buffers[address_order_[order_index]].stride;
  throw KernelFault(
      KernelFault::Kind::out_of_bounds,
      fmt::format("the kernel wrote past the end of buffer '{}', at index {} of {}", region.name,
                  placement.record_count + *offset / stride, placement.record_count));
}

void MemoryImage::verify_input(std::size_t buffer_index) const {
  const auto expected = get_initial_contents(buffer_index);
  const std::byte* const actual = &final_image_[placements_[buffer_index].region.offset];
  if (std::memcmp(expected.data(), actual, expected.size()) == 0) return;
  const BufferConfig& buffer = config_.buffers[buffer_index];
  const std::size_t offset = std::mismatch(expected.begin(), expected.end(), actual).first - expected.begin();
  const bool is_in_record =
      offset >= buffer.records_offset && buffer.layout == BufferLayout::array_of_structs;
  const std::string location = is_in_record
                                   ? fmt::format("body {}", (offset - buffer.records_offset) / buffer.stride)
                                   : fmt::format("byte {}", offset);
  throw KernelFault(
      KernelFault::Kind::input_changed,
      fmt::format(
          "the kernel changed its input '{}', first at {}; set role = \"updated\" if that is intended",
          buffer.name, location));
}

std::span<const std::byte> MemoryImage::get_initial_contents(std::size_t buffer_index) const {
  const Placement& placement = placements_[buffer_index];
  if (!placement.is_in_image) return {};
  return std::span(initial_image_).subspan(placement.region.offset, placement.region.size);
}

double MemoryImage::read_result(Variable quantity, std::size_t body_index) const {
  const auto [buffer_index, field_index] = *config_.result_fields[quantity];
  const BufferConfig& buffer = config_.buffers[buffer_index];
  const RecordField& field = buffer.fields[field_index];
  const std::size_t offset =
      buffer.get_field_offset(field, body_index, placements_[buffer_index].record_count);
  return load_result(field.type, &final_image_[get_region(buffer_index).offset + offset]);
}

}  // namespace plumbline::backends::device
