#include "oracle/simd/pair_sums.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oracle/simd/pair_sums.cpp"
#include <hwy/foreach_target.h>

#include "oracle/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace plumbline::oracle::HWY_NAMESPACE {
namespace {

using Plummer = PairLaw<SofteningLaw::plummer, DoubleDoubleVector>;

/// Sums are normalized after this many sources. count_force_roundoffs and the golden files depend on it.
constexpr std::size_t sources_per_block = 32;

/// The positions and source indices of lane_count targets, one per SIMD lane.
template <class Coordinate>
struct TargetGroup {
  Triple<decltype(broadcast(Coordinate{}))> position;
  VectorF64 source_index;
};

struct GroupSums {
  Outputs<DoubleDoubleVector> terms;
  Triple<VectorF64> magnitude;
};

struct Separation {
  Triple<DoubleDoubleVector> offset;
  Plummer::Distance distance;
};

/// Loads the first lane_count targets. Surplus lanes repeat the last target.
template <class Coordinate>
HWY_INLINE TargetGroup<Coordinate> load_target_group(std::span<const Target<Coordinate>> targets) {
  Triple<std::array<Coordinate, lane_count>> position;
  LaneValues source_index;
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    const Target<Coordinate>& target = targets[std::min(lane, targets.size() - 1)];
    for (std::size_t axis = 0; axis < 3; ++axis) position[axis][lane] = target.position[axis];
    source_index[lane] = target.source_index;
  }
  return {{load_lanes(position[0]), load_lanes(position[1]), load_lanes(position[2])},
          load_lanes(source_index)};
}

// The dependency chain of one pair exceeds the CPU's out-of-order window, so each stage has its own loop.
template <class Coordinate>
HWY_NOINLINE void add_block(std::span<const Source<Coordinate>> block, std::size_t first_index,
                            const DoubleDoubleVector& eps2, const TargetGroup<Coordinate>& targets,
                            GroupSums& total) {
  std::array<Separation, sources_per_block> separations;
  VectorF64 index = broadcast(static_cast<double>(first_index));
  for (std::size_t j = 0; j < block.size(); ++j, index += broadcast(1)) {
    const auto& [x, y, z] = block[j].position;
    const Triple<DoubleDoubleVector> offset{compute_accurate_offset(targets.position[0], broadcast(x)),
                                            compute_accurate_offset(targets.position[1], broadcast(y)),
                                            compute_accurate_offset(targets.position[2], broadcast(z))};
    separations[j] = {offset, Plummer::exclude_pairs(Plummer::compute_distance(offset, eps2),
                                                     index == targets.source_index)};
  }
  const DoubleDoubleVector zero = broadcast(DoubleDouble());
  GroupSums sums{{zero, zero, zero, zero}, total.magnitude};
  for (std::size_t j = 0; j < block.size(); ++j) {
    const auto& [offset, distance] = separations[j];
    const auto terms =
        compute_pair_terms(Plummer::compute_factors(broadcast(block[j].mass), distance), offset);
    HWY_UNROLL(4)
    for (std::size_t k = 0; k < output_count; ++k) sums.terms[k] = sums.terms[k] + terms[k];
    HWY_UNROLL(3)
    for (std::size_t k = 0; k < 3; ++k) sums.magnitude[k] += hn::Abs(terms[k].hi);
  }
  HWY_UNROLL(4)
  for (std::size_t k = 0; k < output_count; ++k)
    total.terms[k] = normalize_words(total.terms[k] + sums.terms[k]);
  total.magnitude = sums.magnitude;
}

HWY_INLINE void store_group_sums(const GroupSums& sums, std::span<Force> field) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto acceleration = extract_lanes(sums.terms[axis]);
    const auto magnitude = extract_lanes(sums.magnitude[axis]);
    for (std::size_t lane = 0; lane < field.size(); ++lane) {
      field[lane].acceleration[axis] = acceleration[lane];
      field[lane].magnitude[axis] = magnitude[lane];
    }
  }
  const auto potential = extract_lanes(sums.terms[potential_index]);
  for (std::size_t lane = 0; lane < field.size(); ++lane) field[lane].potential = potential[lane];
}

template <class Coordinate>
HWY_INLINE void sum_batch(std::span<const Source<Coordinate>> sources, const DoubleDouble& eps2,
                          std::span<const Target<Coordinate>> targets, std::span<Force> result) {
  const std::size_t group_count = (targets.size() + lane_count - 1) / lane_count;
  std::array<TargetGroup<Coordinate>, targets_per_batch / lane_count> groups;
  std::array<GroupSums, targets_per_batch / lane_count> sums;
  for (std::size_t group = 0; group < group_count; ++group) {
    groups[group] = load_target_group(targets.subspan(group * lane_count));
    sums[group] = GroupSums{};
  }
  for (std::size_t first = 0; first < sources.size(); first += sources_per_block) {
    const auto block = sources.subspan(first, std::min(sources_per_block, sources.size() - first));
    for (std::size_t group = 0; group < group_count; ++group) {
      add_block(block, first, broadcast(eps2), groups[group], sums[group]);
    }
  }
  for (std::size_t first = 0; first < targets.size(); first += lane_count) {
    store_group_sums(sums[first / lane_count],
                     result.subspan(first, std::min(lane_count, targets.size() - first)));
  }
}

void sum_double_batch(std::span<const Source<double>> sources, const DoubleDouble& eps2,
                      std::span<const Target<double>> targets, std::span<Force> sums) {
  sum_batch(sources, eps2, targets, sums);
}

void sum_double_double_batch(std::span<const Source<DoubleDouble>> sources, const DoubleDouble& eps2,
                             std::span<const Target<DoubleDouble>> targets, std::span<Force> sums) {
  sum_batch(sources, eps2, targets, sums);
}

}  // namespace
}  // namespace plumbline::oracle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plumbline::oracle {

HWY_EXPORT(sum_double_batch);
HWY_EXPORT(sum_double_double_batch);

void sum_pair_terms(std::span<const Source<double>> sources, const DoubleDouble& eps2,
                    std::span<const Target<double>> targets, std::span<Force> sums) {
  HWY_DYNAMIC_DISPATCH(sum_double_batch)(sources, eps2, targets, sums);
}

void sum_pair_terms(std::span<const Source<DoubleDouble>> sources, const DoubleDouble& eps2,
                    std::span<const Target<DoubleDouble>> targets, std::span<Force> sums) {
  HWY_DYNAMIC_DISPATCH(sum_double_double_batch)(sources, eps2, targets, sums);
}

}  // namespace plumbline::oracle
#endif
