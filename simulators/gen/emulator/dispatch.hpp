#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace plumbline::simulators::gen {

/// The assumed floating-point behavior, which Intel does not document for Haswell; see docs/gen.md. Results
/// are always rounded to nearest, and arithmetic flushes denormal inputs and results to zero.
struct FloatModel {
  /// If unset, rcp, sqrt and rsq are correctly rounded. If set, they have errors of up to 1, 4 and 4 ulp,
  /// which depend only on the seed and the argument.
  std::optional<std::uint64_t> math_error_seed;
  bool is_mad_fused = true;
};

struct Buffer {
  std::string name;
  std::span<std::uint32_t> dwords;
};

/// One launch of a program.
struct Dispatch {
  std::array<std::size_t, 3> group_counts{1, 1, 1};
  std::vector<Buffer> buffers;  ///< Buffer i has the binding index 0x38 + i.
  FloatModel float_model;
  bool detect_races = false;  ///< Detects data races on buffers. Thread groups then run sequentially.
};

/// Executed instructions, summed over threads. Sends are included in `instruction_count`.
struct ExecutionCounts {
  std::uint64_t instruction_count = 0;
  std::uint64_t send_count = 0;

  void operator+=(const ExecutionCounts& addend) {
    instruction_count += addend.instruction_count;
    send_count += addend.send_count;
  }
};

}  // namespace plumbline::simulators::gen
