#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "simulators/gen/emulator/dispatch.hpp"
#include "simulators/gen/isa/instruction.hpp"

// SIMD arithmetic on the bit patterns of eight channels. Only operations that IEEE 754 requires to be
// correctly rounded are used, so results are identical on every CPU.
namespace plumbline::simulators::gen {

inline constexpr unsigned lane_count = 8;
using Lanes [[gnu::vector_size(32)]] = std::uint32_t;
using FloatLanes [[gnu::vector_size(32)]] = float;

template <class Function>
Lanes generate_lanes(const Function& compute_lane) {
  Lanes result{};
  for (unsigned lane = 0; lane < lane_count; ++lane) result[lane] = compute_lane(lane);
  return result;
}

/// Replaces each denormal float in `bits` with a zero of the same sign.
inline Lanes flush_denormals(Lanes bits) {
  constexpr std::uint32_t exponent_mask = 0x7F80'0000;
  return bits & ~(Lanes((bits & exponent_mask) == 0) >> 1U);
}

// Both conversions reinterpret the bits and flush denormals.
inline FloatLanes unpack_floats(Lanes bits) { return FloatLanes(flush_denormals(bits)); }
inline Lanes pack_floats(FloatLanes values) { return flush_denormals(Lanes(values)); }

inline Lanes multiply_add(Lanes addend, Lanes left, Lanes right, const FloatModel& float_model) {
  const FloatLanes a = unpack_floats(left);
  const FloatLanes b = unpack_floats(right);
  FloatLanes sum = unpack_floats(addend);
  if (!float_model.is_mad_fused) return pack_floats(sum + unpack_floats(Lanes(a * b)));
  for (unsigned lane = 0; lane < lane_count; ++lane) sum[lane] = std::fma(a[lane], b[lane], sum[lane]);
  return pack_floats(sum);
}

template <class Value>
auto evaluate_condition(Condition condition, Value a, Value b) {
  switch (condition) {
    case Condition::eq:
      return a == b;
    case Condition::ne:
      return a != b;
    case Condition::gt:
      return a > b;
    case Condition::ge:
      return a >= b;
    case Condition::lt:
      return a < b;
    default:
      return a <= b;
  }
}

/// `bits` must already be sign- or zero-extended to 32 bits.
inline std::int64_t widen_integer(std::uint32_t bits, DataType type) {
  return is_signed_integer(type) ? std::int64_t{static_cast<std::int32_t>(bits)} : std::int64_t{bits};
}

/// Returns a mask with all bits set in the lanes where `condition` is true.
inline Lanes compare_lanes(Condition condition, Lanes a, DataType a_type, Lanes b, DataType b_type) {
  if (a_type == DataType::f) return Lanes(evaluate_condition(condition, unpack_floats(a), unpack_floats(b)));
  return generate_lanes([&](unsigned lane) {
    return evaluate_condition(condition, widen_integer(a[lane], a_type), widen_integer(b[lane], b_type)) ? ~0U
                                                                                                         : 0U;
  });
}

/// Converts between an integer type and float. A float is truncated toward zero and saturated; NaN gives 0.
inline std::uint32_t convert_element(std::uint32_t bits, DataType source_type, DataType result_type) {
  if (result_type == DataType::f)
    return std::bit_cast<std::uint32_t>(static_cast<float>(widen_integer(bits, source_type)));
  const double value = std::bit_cast<float>(bits);
  const double range = std::ldexp(1.0, static_cast<int>(8 * get_type_size(result_type)));
  const double min_value = is_signed_integer(result_type) ? -range / 2 : 0;
  return std::isnan(value) ? 0
                           : static_cast<std::int64_t>(std::clamp(value, min_value, min_value + range - 1));
}

/// `opcode` is asr or shr. Only the low 5 bits of `bit_counts` are used.
inline Lanes shift_lanes_right(Opcode opcode, Lanes values, DataType type, Lanes bit_counts) {
  using SignedLanes [[gnu::vector_size(32)]] = std::int32_t;
  const unsigned unused_bit_count = 32 - 8 * get_type_size(type);
  const Lanes left_aligned = values << unused_bit_count;
  return opcode == Opcode::asr
             ? Lanes(SignedLanes(left_aligned) >> unused_bit_count >> SignedLanes(bit_counts & 31U))
             : left_aligned >> unused_bit_count >> (bit_counts & 31U);
}

/// Adds a pseudorandom error that depends only on `exact_value` and `seed`, and rounds to float. The added
/// error is at most max_error_ulps - 0.5, which leaves half an ulp for the rounding.
inline float perturb_and_round(double exact_value, double max_error_ulps, std::uint64_t seed) {
  constexpr std::uint64_t exponent_mask = 0x7FF0'0000'0000'0000;
  const auto bits = std::bit_cast<std::uint64_t>(exact_value);
  if (!std::isnormal(exact_value)) return static_cast<float>(exact_value);
  // The finalizer of SplitMix64.
  std::uint64_t hash = bits + (seed + 1) * 0x9E37'79B9'7F4A'7C15;
  hash = (hash ^ hash >> 30U) * 0xBF58'476D'1CE4'E5B9;
  hash = (hash ^ hash >> 27U) * 0x94D0'49BB'1331'11EB;
  const double signed_fraction = static_cast<double>(static_cast<std::int64_t>(hash ^ hash >> 31U)) * 0x1p-63;
  const double ulp = std::bit_cast<double>(bits & exponent_mask) * 0x1p-23;
  return static_cast<float>(exact_value + signed_fraction * (max_error_ulps - 0.5) * ulp);
}

/// Computes in double and then rounds to float. For inv, sqrt and rsq, the double rounding gives the
/// correctly rounded result.
inline Lanes evaluate_math_function(MathFunction function, Lanes argument, const FloatModel& float_model) {
  using enum MathFunction;
  const FloatLanes x = unpack_floats(argument);
  const auto evaluate_lanes = [&](const auto& compute_exact, double max_error_ulps) {
    FloatLanes result{};
    if (float_model.math_error_seed) {
      for (unsigned lane = 0; lane < lane_count; ++lane) {
        result[lane] =
            perturb_and_round(compute_exact(x[lane]), max_error_ulps, *float_model.math_error_seed);
      }
    } else {
      for (unsigned lane = 0; lane < lane_count; ++lane)
        result[lane] = static_cast<float>(compute_exact(x[lane]));
    }
    return pack_floats(result);
  };
  if (function == inv) return evaluate_lanes([](double value) { return 1 / value; }, 1);
  if (function == sqrt) return evaluate_lanes([](double value) { return std::sqrt(value); }, 4);
  return evaluate_lanes([](double value) { return 1 / std::sqrt(value); }, 4);
}

}  // namespace plumbline::simulators::gen
