// The recurrences of the Taylor method for any arithmetic. Highway compiles them once per instruction set.
#if defined(PLUMBLINE_ORACLE_TAYLOR_SERIES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUMBLINE_ORACLE_TAYLOR_SERIES_INL
#undef PLUMBLINE_ORACLE_TAYLOR_SERIES_INL
#else
#define PLUMBLINE_ORACLE_TAYLOR_SERIES_INL
#endif

#include <hwy/highway.h>

#include "oracle/equations/pair_law-inl.hpp"
#include "oracle/equations/system.hpp"
#include "oracle/equations/taylor_series.hpp"
#include "oracle/numbers/number_traits.hpp"

HWY_BEFORE_NAMESPACE();
namespace plumbline::oracle::HWY_NAMESPACE {

/// For each pair with offset d: s = d.d + eps^2, w = s^(-3/2) and f = w d. Products of series are
/// convolutions, w follows from s w' = -3/2 s' w, and x'' = sum of G m f gives the next power of x.
///
/// Lanes hold consecutive bodies i, and the pairs are (i, i + shift) modulo N for shifts up to N / 2. A row
/// of bodies is stored twice, so that a shifted load wraps around. There is no operation across lanes, so the
/// result does not depend on the vector width.
///
/// An arithmetic defines the types Number (a scalar), Value (one number per lane) and Table (numbers in
/// memory). Wide has the full precision. Narrow reads the same tables and computes the high powers, whose
/// terms are small enough for double precision.
template <class Wide, class Narrow>
class PairSeries final : public TaylorSeries<typename Wide::Number> {
  using Number = Wide::Number;
  using Table = Wide::Table;
  static constexpr std::size_t width = Wide::width;

 public:
  PairSeries(const System<Number>& system, std::size_t order, std::size_t first_narrow_power)
      : body_count_(system.bodies.size()),
        group_count_((body_count_ + width - 1) / width),
        max_shift_(body_count_ / 2),
        row_size_(group_count_ * width + body_count_),
        order_(order),
        first_narrow_power_(first_narrow_power),
        eps2_(system.law.eps2),
        gm_(row_size_),
        positions_((order + 1) * 3 * row_size_),
        forces_(max_shift_ * 3 * row_size_),
        pair_records_(max_shift_ * group_count_ * get_record_size()) {
    for (std::size_t i = 0; i < row_size_; ++i)
      gm_.set_value(i, system.law.g * system.bodies[i % body_count_].mass);
    for (std::size_t k = 0; k <= order; ++k) {
      recurrence_factors_.push_back(k == 0 ? Number(0) : Number(-1) / static_cast<double>(2 * k));
      integration_factors_.push_back(Number(1) / static_cast<double>((k + 1) * (k + 2)));
    }
  }

  std::size_t get_order() const override { return order_; }
  std::size_t get_first_narrow_power() const override { return first_narrow_power_; }

  bool compute_coefficients(const std::vector<BasicBody<Number>>& bodies, double time_unit) override {
    time_unit_ = time_unit;
    for (std::size_t i = 0; i < body_count_; ++i) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const Number velocity = bodies[i].velocity[axis] * time_unit;
        for (std::size_t column = i; column < row_size_; column += body_count_) {
          positions_.set_value(get_position_row(0, axis) + column, bodies[i].position[axis]);
          positions_.set_value(get_position_row(1, axis) + column, velocity);
        }
      }
    }
    for (std::size_t k = 0; k + 2 <= order_; ++k) {
      k + 2 < first_narrow_power_ ? compute_next_power<Wide>(k) : compute_next_power<Narrow>(k);
    }
    // An overflow at any power propagates to the highest power.
    for (std::size_t index = get_position_row(order_, 0); index < get_position_row(order_ + 1, 0); ++index) {
      if (!positions_.is_finite(index)) return false;
    }
    return true;
  }

  double estimate_coefficient_log2(std::size_t power) const override {
    auto max_square = Narrow::make_zero();
    for (std::size_t shift = 1; shift <= max_shift_; ++shift) {
      for (std::size_t group = 0; group < group_count_; ++group) {
        const auto square = compute_softened_square(compute_offset_coefficient<Narrow>(power, shift, group),
                                                    Narrow::make_zero());
        max_square = Narrow::compute_max(
            max_square, square * Narrow::load(pair_records_, get_record_offset(shift, group)));
      }
    }
    return Narrow::estimate_max_log2(max_square) / 2;
  }

  void evaluate_state(const Number& scaled_time, std::vector<BasicBody<Number>>& bodies) const override {
    const auto time = Wide::make_constant(scaled_time);
    for (std::size_t first = 0; first < body_count_; first += width) {
      Triple<typename Wide::Value> value{Wide::make_zero(), Wide::make_zero(), Wide::make_zero()};
      auto derivative = value;
      for (std::size_t power = order_ + 1; power-- > 0;) {
        HWY_UNROLL(3)
        for (std::size_t axis = 0; axis < 3; ++axis) {
          derivative[axis] = derivative[axis] * time + value[axis];
          value[axis] = value[axis] * time + Wide::load(positions_, get_position_row(power, axis) + first);
        }
      }
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto position = Wide::extract_numbers(Wide::normalize(value[axis]));
        const auto velocity =
            Wide::extract_numbers(Wide::normalize(Wide::make_multiplier(1 / time_unit_) * derivative[axis]));
        for (std::size_t lane = 0; lane < width && first + lane < body_count_; ++lane) {
          bodies[first + lane].position[axis] = position[lane];
          bodies[first + lane].velocity[axis] = velocity[lane];
        }
      }
    }
  }

 private:
  // A pair's record holds 1 / s at power 0 and then, for each power, the three components of d, s and w.
  static constexpr std::size_t s_field = 3, w_field = 4, field_count = 5;

  std::size_t get_record_size() const { return (1 + (order_ - 1) * field_count) * width; }
  std::size_t get_record_offset(std::size_t shift, std::size_t group) const {
    return ((shift - 1) * group_count_ + group) * get_record_size();
  }
  static std::size_t get_field_index(std::size_t record, std::size_t power, std::size_t field) {
    return record + (1 + power * field_count + field) * width;
  }
  std::size_t get_position_row(std::size_t power, std::size_t axis) const {
    return (3 * power + axis) * row_size_;
  }
  std::size_t get_force_row(std::size_t shift, std::size_t axis) const {
    return (3 * (shift - 1) + axis) * row_size_;
  }

  template <class Math>
  HWY_INLINE decltype(auto) load_field(std::size_t record, std::size_t power, std::size_t field) const {
    return Math::load(pair_records_, get_field_index(record, power, field));
  }

  template <class Math>
  HWY_INLINE void store_field(std::size_t record, std::size_t power, std::size_t field,
                              const Math::Value& value) {
    Math::store(pair_records_, get_field_index(record, power, field), value);
  }

  template <class Math>
  HWY_INLINE void store_twice(Table& table, std::size_t index, const Math::Value& value) const {
    Math::store(table, index, value);
    Math::store(table, index + body_count_, value);
  }

  template <class Math>
  HWY_INLINE Triple<typename Math::Value> compute_offset_coefficient(std::size_t power, std::size_t shift,
                                                                     std::size_t group) const {
    Triple<typename Math::Value> d;
    HWY_UNROLL(3)
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::size_t index = get_position_row(power, axis) + group * width;
      d[axis] = Math::compute_offset(Math::load(positions_, index), Math::load(positions_, index + shift));
    }
    return d;
  }

  /// Computes power k + 2 of the positions.
  template <class Math>
  HWY_NOINLINE void compute_next_power(std::size_t k) {
    if (max_shift_ * body_count_ < Wide::min_parallel_pair_count) {
      for (std::size_t shift = 1; shift <= max_shift_; ++shift) compute_pair_forces<Math>(k, shift);
    } else {
      NumberTraits<Number>::run_tasks(
          max_shift_, [this, k](std::size_t index) HWY_ATTR { compute_pair_forces<Math>(k, index + 1); });
    }
    const typename Math::Value factor =
        Math::make_multiplier(time_unit_ * time_unit_) * Math::make_constant(integration_factors_[k]);
    for (std::size_t first = 0; first < body_count_; first += width) {
      Triple<typename Math::Value> sum{Math::make_zero(), Math::make_zero(), Math::make_zero()};
      for (std::size_t shift = 1; shift <= max_shift_; ++shift) {
        add_pair_force<Math>(sum, Math::load(gm_, first + shift), shift, first);
        // For shift = N / 2, the bodies i + shift and i - shift are the same.
        const std::size_t preceding = first + body_count_ - shift;
        if (2 * shift < body_count_)
          add_pair_force<Math>(sum, Math::negate(Math::load(gm_, preceding)), shift, preceding);
      }
      HWY_UNROLL(3)
      for (std::size_t axis = 0; axis < 3; ++axis) {
        store_twice<Math>(positions_, get_position_row(k + 2, axis) + first,
                          Math::normalize(factor * sum[axis]));
      }
    }
  }

  template <class Math>
  HWY_INLINE void add_pair_force(Triple<typename Math::Value>& sum, const Math::Value& gm, std::size_t shift,
                                 std::size_t first) const {
    HWY_UNROLL(3)
    for (std::size_t axis = 0; axis < 3; ++axis) {
      Math::add_product(sum[axis], gm, Math::load(forces_, get_force_row(shift, axis) + first));
    }
  }

  /// Computes power k of f for all pairs with this shift.
  template <class Math>
  HWY_NOINLINE void compute_pair_forces(std::size_t k, std::size_t shift) {
    for (std::size_t group = 0; group < group_count_; ++group) {
      const std::size_t record = get_record_offset(shift, group);
      const Triple<typename Math::Value> d = compute_offset_coefficient<Math>(k, shift, group);
      HWY_UNROLL(3)
      for (std::size_t axis = 0; axis < 3; ++axis) store_field<Math>(record, k, axis, d[axis]);
      if (k == 0) {
        initialize_record(record);
      } else {
        store_field<Math>(record, k, s_field, compute_square_coefficient<Math>(record, k));
      }
      const Triple<typename Math::Value> force = compute_force_coefficient<Math>(record, k);
      HWY_UNROLL(3)
      for (std::size_t axis = 0; axis < 3; ++axis) {
        store_twice<Math>(forces_, get_force_row(shift, axis) + group * width, force[axis]);
      }
    }
  }

  void initialize_record(std::size_t record) {
    using Plummer = PairLaw<SofteningLaw::plummer, typename Wide::Value>;
    Triple<typename Wide::Value> d;
    for (std::size_t axis = 0; axis < 3; ++axis) d[axis] = load_field<Wide>(record, 0, axis);
    const auto square = Wide::normalize(compute_softened_square(d, Wide::make_constant(eps2_)));
    const auto factors = Plummer::compute_factors(Wide::make_multiplier(1), Plummer::make_distance(square));
    Wide::store(pair_records_, record, Wide::normalize(factors.potential * factors.potential));
    store_field<Wide>(record, 0, w_field, Wide::normalize(factors.force));
  }

  /// Returns the coefficient of power k > 0 in the series of s. Every product in the convolution occurs
  /// twice, except the middle one.
  template <class Math>
  HWY_INLINE Math::Value compute_square_coefficient(std::size_t record, std::size_t k) const {
    Triple<typename Math::Value> sum{Math::make_zero(), Math::make_zero(), Math::make_zero()};
    for (std::size_t j = 0; 2 * j < k; ++j) {
      HWY_UNROLL(3)
      for (std::size_t axis = 0; axis < 3; ++axis) {
        Math::add_product(sum[axis], load_field<Math>(record, j, axis),
                          load_field<Math>(record, k - j, axis));
      }
    }
    typename Math::Value total = Math::make_multiplier(2) * (sum[0] + sum[1] + sum[2]);
    if (k % 2 != 0) return Math::normalize(total);
    HWY_UNROLL(3)
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto& middle = load_field<Math>(record, k / 2, axis);
      Math::add_product(total, middle, middle);
    }
    return Math::normalize(total);
  }

  /// Returns the coefficient of power k in the series of f. Also stores that of w, from 2 k s_0 w_k = -sum
  /// over j < k of (3 k - j) s_(k-j) w_j.
  template <class Math>
  HWY_INLINE Triple<typename Math::Value> compute_force_coefficient(std::size_t record, std::size_t k) {
    Triple<typename Math::Value> force{Math::make_zero(), Math::make_zero(), Math::make_zero()};
    if (k > 0) {
      typename Math::Value sum = Math::make_zero();
      auto weight = Math::make_multiplier(static_cast<double>(3 * k));
      for (std::size_t j = 0; j < k; ++j, weight -= Math::make_multiplier(1)) {
        const auto& w = load_field<Math>(record, j, w_field);
        Math::add_product(sum, Math::apply_weight(weight, load_field<Math>(record, k - j, s_field)), w);
        HWY_UNROLL(3)
        for (std::size_t axis = 0; axis < 3; ++axis) {
          Math::add_product(force[axis], load_field<Math>(record, k - j, axis), w);
        }
      }
      const typename Math::Value factor =
          Math::make_constant(recurrence_factors_[k]) * Math::load(pair_records_, record);
      store_field<Math>(record, k, w_field, Math::normalize(factor * sum));
    }
    const auto& w = load_field<Math>(record, k, w_field);
    HWY_UNROLL(3)
    for (std::size_t axis = 0; axis < 3; ++axis)
      Math::add_product(force[axis], load_field<Math>(record, 0, axis), w);
    return force;
  }

  std::size_t body_count_, group_count_, max_shift_, row_size_, order_, first_narrow_power_;
  Number eps2_;
  double time_unit_ = 1;
  Table gm_;  ///< G times the mass of each body.
  Table positions_, forces_, pair_records_;
  std::vector<Number> recurrence_factors_;   ///< Element k is -1 / (2 k), or 0 for k = 0.
  std::vector<Number> integration_factors_;  ///< Element k is 1 / ((k + 1) (k + 2)).
};

}  // namespace plumbline::oracle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
