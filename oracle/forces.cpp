#include "oracle/forces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "oracle/coincidence.hpp"
#include "oracle/domain.hpp"
#include "oracle/simd/pair_sums.hpp"
#include "support/errors.hpp"
#include "support/parallel.hpp"

namespace plumbline::oracle {
namespace {

// The sums use units in which the largest length is about 2^100 and the largest mass is about 1. Every term
// and its low word is then a normal number for distances down to 2^-400 and masses down to 2^-500 of the
// largest.
constexpr int max_length_exponent = 100;
constexpr double min_scaled_mass = 0x1p-500;

/// The smallest supported nonzero magnitude of the field. Below it, DoubleDouble::lo would lose bits to
/// underflow.
constexpr double min_result = 0x1p-960;

/// Below this pair count the sum runs on one thread, because it takes less time than waking a second one.
constexpr std::size_t min_parallel_pair_count = 50'000;

/// Multiplies by 2^exponent, which may itself be outside the range of a double.
class PowerOfTwo {
 public:
  explicit PowerOfTwo(int exponent)
      : third_(std::ldexp(1.0, exponent / 3)), remainder_(std::ldexp(1.0, exponent - 2 * (exponent / 3))) {}

  double operator()(double value) const { return value * third_ * third_ * remainder_; }
  DoubleDouble operator()(const DoubleDouble& value) const { return {(*this)(value.hi), (*this)(value.lo)}; }

  template <class Number>
  std::array<Number, 3> operator()(const Vector3<Number>& a) const {
    return {(*this)(a.x), (*this)(a.y), (*this)(a.z)};
  }

 private:
  double third_, remainder_;
};

/// Units that are powers of two, so that the conversion is exact.
struct Units {
  int length_exponent = 0;
  int mass_exponent = 0;
};

template <class Coordinate>
Units choose_units(const std::vector<BasicBody<Coordinate>>& bodies, const BasicForceLaw<DoubleDouble>& law) {
  require_valid_law(convert_law<double>(law));
  double max_length = std::sqrt(law.eps2.hi);
  double max_mass = 0;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const Body body{.position = convert_vector<double>(bodies[i].position), .mass = double(bodies[i].mass)};
    require_valid_body(i, body);
    max_length = std::max(max_length, compute_max_norm(body.position));
    max_mass = std::max(max_mass, body.mass);
  }
  return {max_length > 0 ? std::ilogb(max_length) - max_length_exponent : 0,
          max_mass > 0 ? std::ilogb(max_mass) : 0};
}

template <class Coordinate>
struct PackedSources {
  std::vector<Source<Coordinate>> sources;
  std::vector<double> source_indices;  ///< Each body's index in `sources`, or -1 if the body is massless.
};

template <class Coordinate>
PackedSources<Coordinate> pack_sources(const std::vector<BasicBody<Coordinate>>& bodies, const Units& units) {
  const PowerOfTwo scale_length(-units.length_exponent);
  const PowerOfTwo scale_mass(-units.mass_exponent);
  PackedSources<Coordinate> packed{{}, std::vector<double>(bodies.size(), -1)};
  packed.sources.reserve(bodies.size());
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (bodies[i].mass == 0) continue;
    packed.source_indices[i] = static_cast<double>(packed.sources.size());
    packed.sources.push_back({scale_length(bodies[i].position), scale_mass(bodies[i].mass)});
    if (packed.sources.back().mass < min_scaled_mass) {
      throw InputError(
          fmt::format("body {} has mass {}; expected 0 or at least 1e-150 times the largest mass", i,
                      double(bodies[i].mass)));
    }
  }
  return packed;
}

/// Converts the sums of pair terms to the field in the caller's units.
class UnitConverter {
 public:
  UnitConverter(const Units& units, const DoubleDouble& g)
      : g_(PowerOfTwo(-std::ilogb(g.hi))(g)),
        scale_acceleration_(std::ilogb(g.hi) + units.mass_exponent - 2 * units.length_exponent),
        scale_potential_(std::ilogb(g.hi) + units.mass_exponent - units.length_exponent) {}

  /// Sets the potential to NaN if the result is outside the range of the type.
  void convert_force(Force& force) const {
    const bool has_acceleration_terms = compute_max_norm(force.magnitude) != 0;
    const bool has_sources = force.potential.hi != 0;
    if (!has_sources) return;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      force.acceleration[axis] = scale_acceleration_(g_ * force.acceleration[axis]);
      force.magnitude[axis] = scale_acceleration_(g_.hi * force.magnitude[axis]);
    }
    force.potential = -scale_potential_(g_ * force.potential);
    if (!is_finite(force.magnitude) || !is_finite(convert_vector<double>(force.acceleration)) ||
        (has_acceleration_terms && compute_max_norm(force.magnitude) < min_result) ||
        -force.potential.hi < min_result) {
      force.potential = NAN;
    }
  }

 private:
  DoubleDouble g_;
  PowerOfTwo scale_acceleration_, scale_potential_;
};

template <class Coordinate>
std::vector<Force> compute_field(const std::vector<BasicBody<Coordinate>>& bodies,
                                 const BasicForceLaw<DoubleDouble>& law,
                                 std::span<const std::size_t> targets) {
  const Units units = choose_units(bodies, law);
  const PackedSources<Coordinate> packed = pack_sources(bodies, units);
  const PowerOfTwo scale_length(-units.length_exponent);
  const DoubleDouble eps2 = scale_length(scale_length(law.eps2));
  const UnitConverter converter(units, law.g);
  std::vector<Force> field(targets.size());
  const auto sum_batch = [&](std::size_t batch_index) {
    const std::size_t first = batch_index * targets_per_batch;
    const auto sums = std::span(field).subspan(first, std::min(targets_per_batch, targets.size() - first));
    std::array<Target<Coordinate>, targets_per_batch> batch;
    for (std::size_t k = 0; k < sums.size(); ++k) {
      const std::size_t i = targets[first + k];
      batch[k] = {scale_length(bodies.at(i).position), packed.source_indices[i]};
    }
    sum_pair_terms(packed.sources, eps2, std::span<const Target<Coordinate>>(batch.data(), sums.size()),
                   sums);
    for (Force& force : sums) converter.convert_force(force);
  };
  const std::size_t batch_count = (targets.size() + targets_per_batch - 1) / targets_per_batch;
  if (targets.size() * packed.sources.size() >= min_parallel_pair_count) {
    parallel_for(batch_count, sum_batch);
  } else {
    for (std::size_t batch_index = 0; batch_index < batch_count; ++batch_index) sum_batch(batch_index);
  }

  // Coincident bodies give a non-finite sum unless one of them is massless.
  const auto invalid =
      std::ranges::find_if(field, [](const Force& force) { return !std::isfinite(force.potential.hi); });
  const bool has_massless_body = packed.sources.size() < bodies.size();
  if (law.eps2.hi == 0 && (has_massless_body || invalid != field.end()))
    require_distinct_positions(bodies, targets);
  if (invalid != field.end()) throw_field_range_error(targets[invalid - field.begin()]);
  return field;
}

}  // namespace

std::vector<Force> compute_forces(const Bodies& bodies, const ForceLaw& law) {
  return compute_forces(bodies, law, make_index_range(0, bodies.size()));
}

std::vector<Force> compute_forces(const Bodies& bodies, const ForceLaw& law,
                                  std::span<const std::size_t> targets) {
  return compute_field(bodies, convert_law<DoubleDouble>(law), targets);
}

std::vector<Force> compute_forces_with_precise_law(const Bodies& bodies,
                                                   const BasicForceLaw<DoubleDouble>& law,
                                                   std::span<const std::size_t> targets) {
  return compute_field(bodies, law, targets);
}

std::vector<Force> compute_forces(const System<DoubleDouble>& system, std::span<const std::size_t> targets) {
  return compute_field(system.bodies, system.law, targets);
}

std::vector<std::size_t> make_index_range(std::size_t first, std::size_t end) {
  return std::views::iota(first, end) | std::ranges::to<std::vector>();
}

}  // namespace plumbline::oracle
