#include "backends/device/scalar.hpp"

#include <cmath>
#include <cstring>
#include <limits>

namespace plumbline::backends::device {
namespace {

/// Calls `visit` with a zero of the C++ type that corresponds to `type`.
template <class Visitor>
auto visit_scalar_type(Scalar type, Visitor visit) {
  switch (type) {
    case Scalar::f32:
      return visit(float{});
    case Scalar::f64:
      return visit(double{});
    case Scalar::i8:
      return visit(std::int8_t{});
    case Scalar::u8:
      return visit(std::uint8_t{});
    case Scalar::i16:
      return visit(std::int16_t{});
    case Scalar::u16:
      return visit(std::uint16_t{});
    case Scalar::i32:
      return visit(std::int32_t{});
    case Scalar::u32:
      return visit(std::uint32_t{});
    case Scalar::i64:
      return visit(std::int64_t{});
    case Scalar::u64:
      return visit(std::uint64_t{});
  }
  std::unreachable();
}

}  // namespace

bool is_storable(double value, Scalar type) {
  if (is_floating_point(type)) return true;
  return visit_scalar_type(type, [value]<class Number>(Number) {
    using Limits = std::numeric_limits<Number>;
    return value == std::floor(value) && value >= static_cast<double>(Limits::lowest()) &&
           value < std::ldexp(1.0, Limits::digits);
  });
}

void store_scalar(double value, Scalar type, std::byte* address) {
  visit_scalar_type(type, [=]<class Number>(Number) {
    const auto number = static_cast<Number>(value);
    std::memcpy(address, &number, sizeof number);
  });
}

double load_scalar(Scalar type, const std::byte* address) {
  return visit_scalar_type(type, [address](auto number) {
    std::memcpy(&number, address, sizeof number);
    return static_cast<double>(number);
  });
}

}  // namespace plumbline::backends::device
