#include "workflows/oracle/table_request.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "oracle/numbers/decimal.hpp"
#include "support/errors.hpp"

namespace plumbline::oracle {

std::optional<int> get_requested_digit_count(const TableRequest& request) {
  if (request.digit_count) {
    const auto digit_count = static_cast<std::int64_t>(*request.digit_count);
    if (digit_count >= 1 && digit_count <= max_requested_digit_count) return static_cast<int>(digit_count);
    throw InputError(
        fmt::format("--digits = {}; expected a value from 1 to {}", digit_count, max_requested_digit_count));
  }
  int max_input_digit_count =
      std::max(count_significant_digits(request.g.text), count_significant_digits(request.eps.text));
  for (const auto& [position, velocity, mass] : request.snapshot.exact_bodies) {
    max_input_digit_count = std::max(max_input_digit_count, count_significant_digits(mass));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      max_input_digit_count = std::max({max_input_digit_count, count_significant_digits(position[axis]),
                                        count_significant_digits(velocity[axis])});
    }
  }
  if (max_input_digit_count <= NumberTraits<DoubleDouble>::get_max_digit_count()) return std::nullopt;
  return std::min(max_input_digit_count, max_requested_digit_count);
}

int get_printed_digit_count(int requested_digit_count) {
  return std::max(requested_digit_count, default_digit_count) + 4;
}

void require_eps_in_range(double eps) {
  if (eps == 0 || (eps >= 1e-140 && eps <= 1e150)) return;
  throw InputError(fmt::format("eps = {}; expected 0 or a value between 1e-140 and 1e150", eps));
}

}  // namespace plumbline::oracle
