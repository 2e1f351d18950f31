#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace plumbline::properties {

/// The kinds of quantity that shrinking and diagnosis distinguish.
enum class QuantityKind { other, potential };

/// An actual value with its expected value and error bound.
struct Mismatch {
  std::string quantity;             ///< A label for reports, such as "ax", "potential" or "energy".
  std::optional<std::size_t> body;  ///< The body's index; absent for a quantity of the whole system.
  double expected = 0;
  double actual = 0;
  double bound = 0;
  QuantityKind kind = QuantityKind::other;

  bool is_potential() const { return kind == QuantityKind::potential; }
};

}  // namespace plumbline::properties
