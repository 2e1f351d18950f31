#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "plumbline/core/contract.hpp"
#include "support/enum_names.hpp"

namespace plumbline::backends::device {

/// The type of one number in device memory.
enum class Scalar { f32, f64, i8, u8, i16, u16, i32, u32, i64, u64 };
constexpr auto list_enum_names(Scalar) {
  return std::array{"f32", "f64", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"};
}

/// In bytes.
constexpr std::size_t get_scalar_size(Scalar type) {
  return std::array<std::size_t, 10>{4, 8, 1, 1, 2, 2, 4, 4, 8, 8}[std::to_underlying(type)];
}

constexpr bool is_floating_point(Scalar type) { return type == Scalar::f32 || type == Scalar::f64; }

constexpr Scalar get_scalar_type(Precision precision) {
  return precision == Precision::f32 ? Scalar::f32 : Scalar::f64;
}

/// Whether store_scalar accepts `value`: any number for a floating-point type, or else an integer in range.
bool is_storable(double value, Scalar type);

/// `address` need not be aligned.
void store_scalar(double value, Scalar type, std::byte* address);
double load_scalar(Scalar type, const std::byte* address);

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace plumbline::backends::device
