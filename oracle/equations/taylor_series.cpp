#include "oracle/equations/taylor_series.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/errors.hpp"

namespace plumbline::oracle {

void require_series_fits_memory(std::size_t body_count, std::size_t order, std::size_t bytes_per_number) {
  constexpr double max_series_bytes = 0x1p32;
  const double bytes_per_pair = 5.0 * static_cast<double>(order * bytes_per_number);
  const double max_body_count = std::floor(std::sqrt(2 * max_series_bytes / bytes_per_pair));
  if (static_cast<double>(body_count) <= max_body_count) return;
  throw InputError(fmt::format(
      "N = {}; expected at most {} bodies, because the Taylor series at this precision would exceed 4 GiB",
      body_count, max_body_count));
}

}  // namespace plumbline::oracle
