#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "backends/device/device.hpp"
#include "backends/device/kernel_config.hpp"

namespace plumbline::backends::device {

/// The layout of a call's buffers in one device allocation, with a guard band after each, and host copies of
/// that memory before and after the call.
///
/// The image is uploaded and downloaded in one transfer each, because for small problems the latency of a
/// transfer dominates. Large scratch buffers are placed after the image and are never transferred.
class MemoryImage {
 public:
  explicit MemoryImage(const DeviceKernelConfig& config) : config_(config) {}

  /// Computes the layout and the initial contents. Throws DeviceLimitError if the buffers are too large.
  void pack_buffers(const Bodies& bodies, const VariableValues& values);

  void upload_buffers(Device& device) const;

  /// Restores the initial contents of the buffers with role `zeroed`.
  void reset_zeroed_buffers(Device& device) const;

  /// Swaps the buffers that have `swap`, and resets the zeroed ones.
  void begin_next_step(Device& device);

  void download_buffers(Device& device);

  /// Throws KernelFault if the downloaded memory has a modified guard band or input.
  void verify_unmodified_memory() const;

  /// The region that the buffer occupies after the swaps so far.
  const Region& get_region(std::size_t buffer_index) const {
    return placements_[placement_indices_[buffer_index]].region;
  }

  /// Empty for a large scratch buffer.
  std::span<const std::byte> get_initial_contents(std::size_t buffer_index) const;

  /// Reads a downloaded result. Requires config.result_fields[quantity].
  double read_result(Variable quantity, std::size_t body_index) const;

 private:
  struct Placement {
    Region region;
    std::size_t record_count = 0;
    std::uint32_t guard_word = 0;
    bool is_in_image = true;
    Bytes downloaded_guard_band;  ///< Only for a buffer outside the image.
  };

  void compute_buffer_sizes(std::size_t body_count, const VariableValues& values);
  void assign_offsets(const VariableValues& values);
  void verify_guard_band(std::size_t order_index) const;
  void verify_input(std::size_t buffer_index) const;

  const DeviceKernelConfig& config_;
  std::vector<Placement> placements_;           ///< By buffer index, as before any swap.
  std::vector<std::size_t> address_order_;      ///< Indices into `placements_`, sorted by offset.
  std::vector<std::size_t> placement_indices_;  ///< By buffer index: its current index into `placements_`.
  std::size_t allocation_size_ = 0;
  bool has_swapped_ = false;
  Bytes initial_image_;
  Bytes final_image_;
};

}  // namespace plumbline::backends::device
