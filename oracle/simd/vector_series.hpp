#pragma once

#include <cstddef>
#include <memory>

#include "oracle/equations/system.hpp"
#include "oracle/equations/taylor_series.hpp"

namespace plumbline::oracle {

/// The highest power of a double-double Taylor series. The work per unit of time is minimal near the order
/// ln(2^106) / 2 (Jorba and Zou 2005).
inline constexpr std::size_t double_double_series_order = 38;

/// A series for the masses and the law of `system`. Throws InputError if it does not fit in memory.
std::unique_ptr<TaylorSeries<DoubleDouble>> make_series(const System<DoubleDouble>& system);

}  // namespace plumbline::oracle
