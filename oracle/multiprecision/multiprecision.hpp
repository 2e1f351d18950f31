#pragma once

#include <boost/multiprecision/mpfr.hpp>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "oracle/equations/taylor_series.hpp"
#include "oracle/forces.hpp"
#include "oracle/numbers/number_traits.hpp"

// The oracle in Boost.Multiprecision, with a precision that is chosen at run time.
namespace plumbline::oracle {

/// An MPFR floating-point number, usable only while a ScopedPrecision exists. Expression templates are
/// disabled, because `auto` would capture them.
using Multiprecision = boost::multiprecision::number<boost::multiprecision::mpfr_float_backend<0>,
                                                     boost::multiprecision::et_off>;

inline constexpr int min_working_digit_count = 50;

/// Sets the working precision. Boost's setting is global, so the constructor blocks while another instance
/// exists.
class ScopedPrecision {
 public:
  explicit ScopedPrecision(int digit_count = min_working_digit_count);

 private:
  std::scoped_lock<std::mutex> lock_;
};

template <>
struct NumberTraits<Multiprecision> {
  static int get_precision_bits();
  static int get_max_digit_count();
  static double get_underflow_log2() { return oracle::estimate_log2(0); }
  static Multiprecision make_power_of_two(int exponent);
  static double estimate_log2(const Multiprecision& value);
  static Multiprecision parse_text(std::string_view text);
  static std::string format_significand(const Multiprecision& value, int decimal_exponent);
  static void run_tasks(std::size_t task_count, const std::function<void(std::size_t)>& task);
};

std::vector<BasicForce<Multiprecision>> compute_forces(const System<Multiprecision>& system,
                                                       std::span<const std::size_t> targets);

std::unique_ptr<TaylorSeries<Multiprecision>> make_series(const System<Multiprecision>& system);

}  // namespace plumbline::oracle
