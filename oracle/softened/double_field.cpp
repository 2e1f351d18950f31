// Each lane holds one target and adds the sources in order, and every operation is correctly rounded. So the
// result does not depend on the vector width.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "oracle/coincidence.hpp"
#include "oracle/softened/field.hpp"
#include "support/errors.hpp"
#include "support/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oracle/softened/double_field.cpp"
#include <hwy/foreach_target.h>

#include "oracle/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace plumbline::oracle::HWY_NAMESPACE {
namespace {

/// The sums are compensated after this many sources. double_field_roundoffs depends on it.
constexpr std::size_t sources_per_block = 64;

struct PackedBody {
  Vec3 position;
  double mass = 0, eps2 = 0, index = 0;
};

HWY_INLINE PackedBody pack_body(const Bodies& bodies, const SoftenedLaw& law, std::size_t index) {
  const Body& body = bodies[index];
  const double eps = law.get_body_eps(index);
  PackedBody packed{body.position, body.mass, eps * eps, static_cast<double>(index)};
  if (law.input_precision != Precision::f64) {
    packed.position = round_to_precision(body.position, law.input_precision);
    packed.mass = round_to_precision(body.mass, law.input_precision);
  }
  return packed;
}

/// One target per lane, and the sums of their terms without the factor G.
class TargetGroup {
 public:
  void set_target(std::size_t lane, const PackedBody& target, const Magnitudes& cap) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      position_[axis][lane] = target.position[axis];
      cap_[axis][lane] = cap.acceleration[axis];
    }
    cap_[potential_index][lane] = cap.potential;
    eps2_[lane] = target.eps2;
    index_[lane] = target.index;
  }

  /// The square roots and the divisions are in separate loops, because one dependency chain through both
  /// would leave the divider idle.
  template <SofteningLaw softening>
  void add_block(std::span<const PackedBody> sources, PairRule rule) {
    using Law = PairLaw<softening, VectorF64>;
    std::array<typename Law::Distance, sources_per_block> distances;
    for (std::size_t j = 0; j < sources.size(); ++j) {
      const VectorF64 eps2 = combine_eps2(rule, load_lanes(eps2_), broadcast(sources[j].eps2));
      distances[j] = Law::exclude_pairs(Law::compute_distance(compute_offset(sources[j]), eps2),
                                        load_lanes(index_) == broadcast(sources[j].index));
    }
    const VectorF64 zero = hn::Zero(tag);
    Outputs<VectorF64> sums{zero, zero, zero, zero}, magnitudes{zero, zero, zero, zero};
    VectorF64 lipschitz_bound = load_lanes(lipschitz_bound_);
    for (std::size_t j = 0; j < sources.size(); ++j) {
      const RadialFactors<VectorF64> factors = Law::compute_factors(broadcast(sources[j].mass), distances[j]);
      const Outputs<VectorF64> terms = compute_pair_terms(factors, compute_offset(sources[j]));
      if constexpr (Law::has_compact_support)
        add_spline_magnitudes(Law::get_support_mask(distances[j]), terms);
      lipschitz_bound += compute_lipschitz_bound(factors);
#pragma GCC unroll 4
      for (std::size_t output = 0; output < output_count; ++output) {
        sums[output] += terms[output];
        magnitudes[output] += hn::Min(load_lanes(cap_[output]), hn::Abs(terms[output]));
      }
    }
    lipschitz_bound_ = extract_lanes(lipschitz_bound);
#pragma GCC unroll 4
    for (std::size_t output = 0; output < output_count; ++output)
      add_block_sum(output, sums[output], magnitudes[output]);
  }

  TermSums get_sums(std::size_t lane, double g) const {
    const auto get_total = [&](std::size_t output) {
      return oracle::compute_exact_sum(sum_high_[output][lane], sum_low_[output][lane]) * g;
    };
    const auto get_magnitudes = [&](const Outputs<LaneValues>& sums) {
      return Magnitudes{g * Vec3{sums[0][lane], sums[1][lane], sums[2][lane]},
                        g * sums[potential_index][lane]};
    };
    const Magnitudes magnitude = get_magnitudes(magnitude_);
    return {{{get_total(0), get_total(1), get_total(2)}, -get_total(potential_index), magnitude.acceleration},
            magnitude,
            get_magnitudes(spline_magnitude_),
            g * lipschitz_bound_[lane]};
  }

 private:
  HWY_INLINE Triple<VectorF64> compute_offset(const PackedBody& source) const {
    return {broadcast(source.position.x) - load_lanes(position_[0]),
            broadcast(source.position.y) - load_lanes(position_[1]),
            broadcast(source.position.z) - load_lanes(position_[2])};
  }

  HWY_INLINE void add_spline_magnitudes(ElementOperations<VectorF64>::Mask is_inside,
                                        const Outputs<VectorF64>& terms) {
    if (HWY_LIKELY(hn::AllFalse(tag, is_inside))) return;
#pragma GCC unroll 4
    for (std::size_t output = 0; output < output_count; ++output) {
      spline_magnitude_[output] = extract_lanes(load_lanes(spline_magnitude_[output]) +
                                                hn::IfThenElseZero(is_inside, hn::Abs(terms[output])));
    }
  }

  HWY_INLINE void add_block_sum(std::size_t output, VectorF64 sum, VectorF64 magnitude) {
    magnitude_[output] = extract_lanes(load_lanes(magnitude_[output]) + magnitude);
    const DoubleDoubleVector total = compute_exact_sum(load_lanes(sum_high_[output]), sum);
    sum_high_[output] = extract_lanes(total.hi);
    sum_low_[output] = extract_lanes(load_lanes(sum_low_[output]) + total.lo);
  }

  Triple<LaneValues> position_{};
  LaneValues eps2_{}, index_{}, lipschitz_bound_{};
  Outputs<LaneValues> cap_{}, magnitude_{}, spline_magnitude_{}, sum_high_{}, sum_low_{};
};

void sum_batch(const Bodies& bodies, const SoftenedLaw& law, std::span<const std::size_t> targets,
               std::span<const Magnitudes> caps, std::span<TermSums> sums) {
  std::vector<TargetGroup> groups((targets.size() + lane_count - 1) / lane_count);
  for (std::size_t index = 0; index < groups.size() * lane_count; ++index) {
    const std::size_t k = std::min(index, targets.size() - 1);
    const Magnitudes cap = caps.empty()
                               ? Magnitudes{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, HUGE_VAL}
                               : Magnitudes{1 / law.g * caps[k].acceleration, caps[k].potential / law.g};
    groups[index / lane_count].set_target(index % lane_count, pack_body(bodies, law, targets[k]), cap);
  }
  const auto add_block = visit_softening_law(
      law.softening, [](auto softening) { return &TargetGroup::add_block<softening.value>; });
  std::array<PackedBody, sources_per_block> block;
  for (std::size_t next_index = 0; next_index < bodies.size();) {
    std::size_t source_count = 0;
    for (; source_count < block.size() && next_index < bodies.size(); ++next_index) {
      if (bodies[next_index].mass != 0) block[source_count++] = pack_body(bodies, law, next_index);
    }
    for (TargetGroup& group : groups) (group.*add_block)(std::span(block).first(source_count), law.pair_rule);
  }
  for (std::size_t k = 0; k < targets.size(); ++k)
    sums[k] = groups[k / lane_count].get_sums(k % lane_count, law.g);
}

}  // namespace
}  // namespace plumbline::oracle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plumbline::oracle {
namespace {

HWY_EXPORT(sum_batch);

/// Each batch reads all bodies once, so a batch is as large as possible while every thread gets several. With
/// few sources it is larger still, to amortize that pass and the scheduling of the task.
std::size_t choose_batch_size(const Bodies& bodies, std::size_t target_count) {
  constexpr std::size_t min_pairs_per_batch = 1U << 16U;
  // A larger source count gives the same result, so counting stops at min_pairs_per_batch.
  const std::size_t source_count =
      std::ranges::distance(bodies | std::views::filter([](const Body& body) { return body.mass != 0; }) |
                            std::views::take(min_pairs_per_batch));
  return 8 * std::max(std::clamp<std::size_t>(target_count / (64 * get_thread_limit()), 1, 16),
                      min_pairs_per_batch / 8 / (source_count + 1));
}

[[noreturn]] void throw_non_finite_field_error(const Bodies& bodies, const SoftenedLaw& law,
                                               std::size_t target) {
  const auto is_unsoftened = [&](std::size_t index) { return law.get_body_eps(index) == 0; };
  const auto pair = find_coincident_pair(
      std::array{target}, std::views::iota(0UZ, bodies.size()) | std::views::filter(is_unsoftened),
      [&](std::size_t index) { return round_to_precision(bodies[index].position, law.input_precision); });
  if (pair && is_unsoftened(target)) throw_coincident_bodies_error(pair->first, pair->second);
  throw InputError(
      fmt::format("the field at body {} is outside the range of a double; change the units", target));
}

}  // namespace

std::vector<TermSums> sum_terms_with_caps(const Bodies& bodies, const SoftenedLaw& law,
                                          std::span<const std::size_t> targets,
                                          std::span<const Magnitudes> caps) {
  const std::size_t batch_size = choose_batch_size(bodies, targets.size());
  std::vector<TermSums> sums(targets.size());
  parallel_for((targets.size() + batch_size - 1) / batch_size, [&](std::size_t batch_index) {
    const std::size_t first = batch_index * batch_size;
    const std::size_t target_count = std::min(batch_size, targets.size() - first);
    HWY_DYNAMIC_DISPATCH(sum_batch)(bodies, law, targets.subspan(first, target_count),
                                    caps.empty() ? caps : caps.subspan(first, target_count),
                                    std::span(sums).subspan(first, target_count));
  });
  return sums;
}

std::vector<TermSums> compute_double_field(const Bodies& bodies, const SoftenedLaw& law,
                                           std::span<const std::size_t> targets) {
  std::vector<TermSums> sums = sum_terms_with_caps(bodies, law, targets, {});
  for (std::size_t k = 0; k < targets.size(); ++k) {
    if (!is_finite(sums[k].magnitude.acceleration) || !std::isfinite(sums[k].force.potential.hi)) {
      throw_non_finite_field_error(bodies, law, targets[k]);
    }
  }
  return sums;
}

}  // namespace plumbline::oracle
#endif
