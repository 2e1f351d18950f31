#pragma once

#include <bit>
#include <cstdint>

// Output buffers are initialized with a signaling NaN that has a distinctive payload. Arithmetic sets the
// quiet bit and preserves the payload. That distinguishes an unwritten output, an accumulator that was never
// set to zero, and a NaN that the kernel computed.
namespace plumbline {

inline constexpr std::uint64_t poison_bits = 0x7ff4'2468'a000'0000;
inline constexpr std::uint64_t quiet_bit = 0x0008'0000'0000'0000;

/// The signaling float NaN with the payload of poison_bits. A conversion to double would set the quiet bit,
/// so back ends compare the bits.
inline constexpr std::uint32_t float_poison_bits = 0x7fa1'2345;

inline double get_poison() { return std::bit_cast<double>(poison_bits); }

inline bool is_unwritten(double output) { return std::bit_cast<std::uint64_t>(output) == poison_bits; }

inline bool is_uninitialized_sum(double output) {
  return std::bit_cast<std::uint64_t>(output) << 1U == (poison_bits | quiet_bit) << 1U;
}

}  // namespace plumbline
