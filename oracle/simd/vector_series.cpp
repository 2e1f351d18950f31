#include "oracle/simd/vector_series.hpp"

#include <hwy/aligned_allocator.h>

#include <algorithm>

#include "oracle/numbers/number_traits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oracle/simd/vector_series.cpp"
#include <hwy/foreach_target.h>

#include "oracle/equations/taylor_series-inl.hpp"
#include "oracle/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace plumbline::oracle::HWY_NAMESPACE {
namespace {

// Terms decrease by about 3 bits per power, so double precision suffices for the upper half of the powers.
constexpr std::size_t first_narrow_power = 20;

/// High and low words are in separate arrays, so that the narrow arithmetic reads half the memory.
struct WordTable {
  explicit WordTable(std::size_t size) : high(allocate_zeros(size)), low(allocate_zeros(size)) {}

  static hwy::AlignedFreeUniquePtr<double[]> allocate_zeros(std::size_t size) {
    auto values = hwy::AllocateAligned<double>(size + 1);
    if (!values) throw std::bad_alloc();
    std::fill_n(values.get(), size, 0.0);
    return values;
  }

  void set_value(std::size_t index, const DoubleDouble& value) {
    high[index] = value.hi;
    low[index] = value.lo;
  }
  bool is_finite(std::size_t index) const { return std::isfinite(high[index]); }

  hwy::AlignedFreeUniquePtr<double[]> high, low;
};

struct NarrowArithmetic {
  using Value = VectorF64;

  static HWY_INLINE Value load(const WordTable& table, std::size_t index) {
    return hn::LoadU(tag, &table.high[index]);
  }
  static HWY_INLINE void store(WordTable& table, std::size_t index, Value value) {
    hn::StoreU(value, tag, &table.high[index]);
  }
  static HWY_INLINE Value make_zero() { return hn::Zero(tag); }
  static HWY_INLINE Value make_multiplier(double value) { return broadcast(value); }
  static HWY_INLINE Value make_constant(const DoubleDouble& value) { return broadcast(value.hi); }
  static HWY_INLINE Value negate(Value a) { return hn::Neg(a); }
  static HWY_INLINE Value normalize(Value a) { return a; }
  static HWY_INLINE Value compute_offset(Value from, Value to) { return to - from; }
  static HWY_INLINE void add_product(Value& sum, Value a, Value b) { sum = multiply_add(a, b, sum); }
  static HWY_INLINE Value apply_weight(Value weight, Value a) { return weight * a; }
  static HWY_INLINE Value compute_max(Value a, Value b) { return hn::Max(a, b); }
  static HWY_INLINE double estimate_max_log2(Value a) {
    return estimate_log2(hn::GetLane(hn::MaxOfLanes(tag, a)));
  }
};

struct WideArithmetic {
  using Number = DoubleDouble;
  using Value = DoubleDoubleVector;
  using Table = WordTable;
  static constexpr std::size_t width = lane_count;
  static constexpr std::size_t min_parallel_pair_count = 1000;

  static HWY_INLINE Value load(const WordTable& table, std::size_t index) {
    return {hn::LoadU(tag, &table.high[index]), hn::LoadU(tag, &table.low[index])};
  }
  static HWY_INLINE void store(WordTable& table, std::size_t index, const Value& value) {
    hn::StoreU(value.hi, tag, &table.high[index]);
    hn::StoreU(value.lo, tag, &table.low[index]);
  }
  static HWY_INLINE Value make_zero() { return broadcast(DoubleDouble()); }
  static HWY_INLINE VectorF64 make_multiplier(double value) { return broadcast(value); }
  static HWY_INLINE Value make_constant(const DoubleDouble& value) { return broadcast(value); }
  static HWY_INLINE Value negate(const Value& a) { return {hn::Neg(a.hi), hn::Neg(a.lo)}; }
  static HWY_INLINE Value normalize(const Value& a) { return normalize_words(a); }
  static HWY_INLINE Value compute_offset(const Value& from, const Value& to) {
    return normalize_words(to - from);
  }
  static HWY_INLINE void add_product(Value& sum, const Value& a, const Value& b) { sum = sum + a * b; }
  static HWY_INLINE Value apply_weight(VectorF64 weight, const Value& a) { return weight * a; }
  static HWY_INLINE std::array<DoubleDouble, width> extract_numbers(const Value& value) {
    return extract_lanes(value);
  }
};

std::unique_ptr<TaylorSeries<DoubleDouble>> make_vector_series(const System<DoubleDouble>& system) {
  require_series_fits_memory(system.bodies.size(), double_double_series_order, sizeof(DoubleDouble));
  return std::make_unique<PairSeries<WideArithmetic, NarrowArithmetic>>(system, double_double_series_order,
                                                                        first_narrow_power);
}

}  // namespace
}  // namespace plumbline::oracle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plumbline::oracle {

HWY_EXPORT(make_vector_series);

std::unique_ptr<TaylorSeries<DoubleDouble>> make_series(const System<DoubleDouble>& system) {
  return HWY_DYNAMIC_DISPATCH(make_vector_series)(system);
}

}  // namespace plumbline::oracle
#endif
