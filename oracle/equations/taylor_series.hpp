#pragma once

#include <cstddef>
#include <vector>

#include "plumbline/core/bodies.hpp"

namespace plumbline::oracle {

/// The Taylor series of every body's position, in powers of (time since the expansion) / time_unit.
template <class Number>
class TaylorSeries {
 public:
  virtual ~TaylorSeries() = default;

  /// The highest power of time in the series.
  virtual std::size_t get_order() const = 0;

  /// The lowest power whose coefficients have only double precision, or get_order() + 1 if there is none.
  virtual std::size_t get_first_narrow_power() const = 0;

  /// Expands the series about the state `bodies`. `time_unit` is plus or minus a power of two. Returns false
  /// if a coefficient overflows.
  virtual bool compute_coefficients(const std::vector<BasicBody<Number>>& bodies, double time_unit) = 0;

  /// estimate_log2 of the maximum, over all pairs, of this power's coefficient in the pair's offset divided
  /// by the pair's softened distance.
  virtual double estimate_coefficient_log2(std::size_t power) const = 0;

  /// Sets the positions and velocities of `bodies` to those at the time scaled_time * time_unit.
  virtual void evaluate_state(const Number& scaled_time, std::vector<BasicBody<Number>>& bodies) const = 0;
};

/// Throws InputError if a series would exceed 4 GiB. It stores five numbers per pair and power, which is 3
/// KiB per pair in double-double.
void require_series_fits_memory(std::size_t body_count, std::size_t order, std::size_t bytes_per_number);

}  // namespace plumbline::oracle
