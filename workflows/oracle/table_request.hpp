#pragma once

#include <cstdint>
#include <optional>

#include "oracle/numbers/number_traits.hpp"
#include "workflows/oracle/tables.hpp"

// Derives the precision and the system from a TableRequest.
namespace plumbline::oracle {

/// Every value gets at least this many digits where that is cheap.
inline constexpr int default_digit_count = 24;

inline constexpr int max_requested_digit_count = 10'000;

/// TableRequest::digit_count if it is set. Otherwise the length of the longest input, if double-double cannot
/// hold it.
std::optional<int> get_requested_digit_count(const TableRequest& request);

/// Multiprecision results have a few more digits than requested, so that the last requested one is accurate.
int get_printed_digit_count(int requested_digit_count);

/// Throws InputError if double-double cannot represent eps^2.
void require_eps_in_range(double eps);

template <class Number>
Number convert_decimal(const Decimal& decimal) {
  return decimal.text.empty() ? Number(decimal.value) : NumberTraits<Number>::parse_text(decimal.text);
}

template <class Number>
System<Number> make_requested_system(const TableRequest& request) {
  using Traits = NumberTraits<Number>;
  require_eps_in_range(request.eps.value);
  const Number eps = convert_decimal<Number>(request.eps);
  System<Number> system{convert_bodies<Number>(request.snapshot.bodies),
                        {convert_decimal<Number>(request.g), eps * eps}};
  for (std::size_t i = 0; i < request.snapshot.exact_bodies.size(); ++i) {
    const BasicBody<std::string>& text = request.snapshot.exact_bodies[i];
    BasicBody<Number>& body = system.bodies[i];
    body.mass = Traits::parse_text(text.mass);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      body.position[axis] = Traits::parse_text(text.position[axis]);
      if (request.snapshot.has_velocities) body.velocity[axis] = Traits::parse_text(text.velocity[axis]);
    }
  }
  return system;
}

}  // namespace plumbline::oracle
