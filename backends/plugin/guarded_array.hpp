#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string>

#include "backends/worker/guarded_buffer.hpp"
#include "model/poison.hpp"
#include "plumbline/core/bodies.hpp"
#include "support/errors.hpp"

namespace plumbline::backends {

/// An array of the plugin interface, with one Element per body. Element is double or Vec3; the plugin, and
/// the indices in messages, treat the array as consecutive doubles.
template <class Element>
class GuardedArray {
 public:
  explicit GuardedArray(const std::string& name) : name_(name), buffer_(name, sizeof(double)) {}

  /// Resizes the array and fills it with the poison value. Returns the pointer for the plugin.
  double* prepare_output(std::size_t body_count, GuardedBuffer::GuardSide guard_side) {
    buffer_.resize(body_count * sizeof(Element), guard_side);
    std::ranges::fill(get_span<double>(), get_poison());
    return get_span<double>().data();
  }

  /// Resizes the array and copies `member` of each body into it. Returns the pointer for the plugin.
  double* prepare_input(const Bodies& bodies, Element Body::* member, GuardedBuffer::GuardSide guard_side) {
    buffer_.resize(bodies.size() * sizeof(Element), guard_side);
    std::ranges::transform(bodies, get_span<Element>().begin(), member);
    return get_span<double>().data();
  }

  /// Throws KernelFault if the plugin wrote out of bounds.
  std::span<const Element> read_output() const {
    check_guard_bands();
    return get_span<Element>();
  }

  void check_guard_bands() const { buffer_.check_guard_bands(); }

  /// Throws KernelFault if any bit differs from what prepare_input(bodies, member) stored.
  void check_input_unchanged(const Bodies& bodies, Element Body::* member) const {
    using Bits = std::array<std::uint64_t, sizeof(Element) / sizeof(std::uint64_t)>;
    const std::span<const double> values = get_span<double>();
    std::size_t index = 0;
    for (const Body& body : bodies) {
      for (const std::uint64_t expected_bits : std::bit_cast<Bits>(body.*member)) {
        if (std::bit_cast<std::uint64_t>(values[index]) != expected_bits) {
          throw KernelFault(KernelFault::Kind::input_changed,
                            fmt::format("the kernel changed its input: {}[{}] was {} and is now {}", name_,
                                        index, std::bit_cast<double>(expected_bits), values[index]));
        }
        ++index;
      }
    }
  }

 private:
  template <class Value>
  std::span<Value> get_span() const {
    return {reinterpret_cast<Value*>(buffer_.get_bytes().data()), buffer_.get_bytes().size() / sizeof(Value)};
  }

  std::string name_;
  GuardedBuffer buffer_;
};

}  // namespace plumbline::backends
