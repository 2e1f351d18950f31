#include "oracle/multiprecision/multiprecision.hpp"

#include <algorithm>

#include "oracle/coincidence.hpp"
#include "oracle/domain.hpp"
#include "oracle/equations/taylor_series-inl.hpp"

namespace plumbline::oracle {
namespace {

using Number = Multiprecision;
using Traits = NumberTraits<Number>;

/// The digits that the conversion to decimal can lose.
constexpr int guard_digit_count = 5;

std::mutex& get_precision_mutex() {
  static std::mutex mutex;
  return mutex;
}

/// Gives `temporary` the precision of `operand`, and returns its MPFR handle.
mpfr_ptr match_precision(Number& temporary, const Number& operand) {
  const mpfr_prec_t bit_count = mpfr_get_prec(operand.backend().data());
  if (mpfr_get_prec(temporary.backend().data()) != bit_count)
    mpfr_set_prec(temporary.backend().data(), bit_count);
  return temporary.backend().data();
}

/// The arithmetic for PairSeries, with one lane.
struct ScalarArithmetic {
  using Number = Multiprecision;
  using Value = Multiprecision;
  static constexpr std::size_t width = 1;
  static constexpr std::size_t min_parallel_pair_count = 10;

  struct Table {
    explicit Table(std::size_t size) : values(size, Number(0)) {}
    void set_value(std::size_t index, const Number& value) { values[index] = value; }
    bool is_finite(std::size_t index) const { return mpfr_number_p(values[index].backend().data()) != 0; }

    std::vector<Number> values;
  };

  static const Number& load(const Table& table, std::size_t index) { return table.values[index]; }
  static void store(Table& table, std::size_t index, const Number& value) { table.set_value(index, value); }
  static Number make_zero() { return 0; }
  static double make_multiplier(double value) { return value; }
  static Number make_constant(const Number& value) { return value; }
  static Number negate(const Number& a) { return -a; }
  static Number normalize(Number a) { return a; }
  static Number compute_offset(const Number& from, const Number& to) { return to - from; }
  static Number compute_max(const Number& a, const Number& b) { return std::max(a, b); }
  static double estimate_max_log2(const Number& a) { return Traits::estimate_log2(a); }
  static std::array<Number, 1> extract_numbers(const Number& value) { return {value}; }

  // Boost's operators would allocate each product, which takes longer than computing it.
  static void add_product(Number& sum, const Number& a, const Number& b) {
    thread_local Number product;
    mpfr_mul(match_precision(product, a), a.backend().data(), b.backend().data(), MPFR_RNDN);
    mpfr_add(sum.backend().data(), sum.backend().data(), product.backend().data(), MPFR_RNDN);
  }

  /// `weight` must be a non-negative integer. The result is valid until the next call on this thread.
  static const Number& apply_weight(double weight, const Number& a) {
    thread_local Number product;
    mpfr_mul_ui(match_precision(product, a), a.backend().data(), static_cast<unsigned long>(weight),
                MPFR_RNDN);
    return product;
  }
};

BasicForce<Number> compute_target_force(const System<Number>& system, std::span<const std::size_t> sources,
                                        std::size_t target) {
  using Plummer = HWY_NAMESPACE::PairLaw<SofteningLaw::plummer, Number>;
  const auto& [bodies, law] = system;
  BasicForce<Number> sum;
  Vector3<Number> magnitude;
  for (const std::size_t source : sources) {
    if (source == target) continue;
    const auto [x, y, z] = bodies[source].position - bodies.at(target).position;
    const std::array offset{x, y, z};
    const auto terms = HWY_NAMESPACE::compute_pair_terms(
        Plummer::compute_factors(bodies[source].mass, Plummer::compute_distance(offset, law.eps2)), offset);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      sum.acceleration[axis] += terms[axis];
      magnitude[axis] += abs(terms[axis]);
    }
    sum.potential -= terms[HWY_NAMESPACE::potential_index];
  }
  BasicForce<Number> force{law.g * sum.acceleration, law.g * sum.potential,
                           convert_vector<double>(law.g * magnitude)};
  // Certification uses these magnitudes as doubles.
  const auto is_representable = [](double rounded, const Number& exact) {
    return exact == 0 || std::isnormal(rounded);
  };
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!is_representable(force.magnitude[axis], magnitude[axis])) throw_field_range_error(target);
  }
  if (!is_representable(double(force.potential), force.potential)) throw_field_range_error(target);
  return force;
}

}  // namespace

ScopedPrecision::ScopedPrecision(int digit_count) : lock_(get_precision_mutex()) {
  Number::default_precision(std::max(digit_count, min_working_digit_count));
}

int Traits::get_precision_bits() { return static_cast<int>(mpfr_get_prec(Number(0).backend().data())); }

int Traits::get_max_digit_count() {
  return static_cast<int>(Number::default_precision()) - guard_digit_count;
}

Number Traits::make_power_of_two(int exponent) { return ldexp(Number(1), exponent); }

double Traits::estimate_log2(const Number& value) {
  long exponent = 0;
  const double fraction = mpfr_get_d_2exp(&exponent, value.backend().data(), MPFR_RNDZ);
  return oracle::estimate_log2(fraction) + static_cast<double>(exponent);
}

Number Traits::parse_text(std::string_view text) {
  // The double-double parser validates the text, so that both number types accept the same syntax.
  NumberTraits<DoubleDouble>::parse_text(text);
  return Number(std::string(text));
}

std::string Traits::format_significand(const Number& value, int decimal_exponent) {
  boost::multiprecision::mpz_int significand;
  const Number scaled = abs(value) * pow(Number(10), -decimal_exponent);
  mpfr_get_z(significand.backend().data(), scaled.backend().data(), MPFR_RNDN);
  return significand.str();
}

void Traits::run_tasks(std::size_t task_count, const std::function<void(std::size_t)>& task) {
  // Since Boost 1.77, each thread has its own copy of the default precision.
  parallel_for(task_count, [&task, digit_count = Number::default_precision()](std::size_t index) {
    Number::default_precision(digit_count);
    task(index);
  });
}

std::vector<BasicForce<Number>> compute_forces(const System<Number>& system,
                                               std::span<const std::size_t> targets) {
  require_valid_law(convert_law<double>(system.law));
  const Bodies rounded_bodies = convert_bodies<double>(system.bodies);
  std::vector<std::size_t> sources;
  for (std::size_t i = 0; i < rounded_bodies.size(); ++i) {
    require_valid_body(i, rounded_bodies[i]);
    if (system.bodies[i].mass != 0) sources.push_back(i);
  }
  if (system.law.eps2 == 0) require_distinct_positions(system.bodies, targets);
  std::vector<BasicForce<Number>> field(targets.size());
  Traits::run_tasks(targets.size(),
                    [&](std::size_t k) { field[k] = compute_target_force(system, sources, targets[k]); });
  return field;
}

std::unique_ptr<TaylorSeries<Number>> make_series(const System<Number>& system) {
  // The work per unit of time is minimal near the order ln(2^bit_count) / 2 (Jorba and Zou 2005).
  const auto bit_count = static_cast<std::size_t>(Traits::get_precision_bits());
  const std::size_t order = bit_count * 35 / 100 + 2;
  require_series_fits_memory(system.bodies.size(), order, 2 * sizeof(Number) + bit_count / 8);
  return std::make_unique<HWY_NAMESPACE::PairSeries<ScalarArithmetic, ScalarArithmetic>>(system, order,
                                                                                         order + 1);
}

}  // namespace plumbline::oracle
