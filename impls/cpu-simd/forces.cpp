// Direct summation in the type REAL, which the manifest defines. Highway compiles this file once per
// instruction set and dispatches to the best supported one at run time.
#include <plumbline/kernel.h>

#include <optional>
#include <vector>

#include "range.hpp"
#include "schedule.hpp"

#ifndef REAL
#define REAL double
#endif

// Scalable vectors cannot be class members, and the disabled x86 targets add no instruction that is used
// here.
#define HWY_DISABLED_TARGETS \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forces.cpp"
#include <hwy/foreach_target.h>

#include "tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cpu_simd::HWY_NAMESPACE {

/// Returns the number of blocks to divide the bodies into, which is odd as for_each_block_pair requires.
/// Blocks of about 512 bodies amortize the horizontal sums. A small system gets smaller blocks, so that it
/// has enough parallelism for two threads.
std::size_t choose_block_count(std::size_t body_count) {
  return std::max(body_count / 512, std::min<std::size_t>(body_count / 160, 11)) | 1;
}

/// Pads the last pack with massless bodies at x = padding_x, outside the system. Their terms are exactly 0.
std::vector<Pack> pack_bodies(const plumbline_problem& problem, double scale, double padding_x) {
  std::vector<Pack> packs((problem.n + lane_count - 1) / lane_count);
  packs.back().x.fill(static_cast<Real>(padding_x));
  for (std::size_t body = 0; body < problem.n; ++body) {
    Pack& pack = packs[body / lane_count];
    pack.x[body % lane_count] = static_cast<Real>(scale * problem.position[3 * body]);
    pack.y[body % lane_count] = static_cast<Real>(scale * problem.position[3 * body + 1]);
    pack.z[body % lane_count] = static_cast<Real>(scale * problem.position[3 * body + 2]);
    pack.mass[body % lane_count] = static_cast<Real>(problem.mass[body]);
  }
  return packs;
}

void unpack_field(const std::vector<Pack>& packs, const plumbline_problem& problem, double scale,
                  plumbline_field& field) {
  const auto g = static_cast<Real>(problem.G);
  const auto length_scale = static_cast<Real>(scale);
  for (std::size_t body = 0; body < problem.n; ++body) {
    const Pack& pack = packs[body / lane_count];
    field.acceleration[3 * body] = pack.ax[body % lane_count] * length_scale * length_scale * g;
    field.acceleration[3 * body + 1] = pack.ay[body % lane_count] * length_scale * length_scale * g;
    field.acceleration[3 * body + 2] = pack.az[body % lane_count] * length_scale * length_scale * g;
    if (field.potential != nullptr)
      field.potential[body] = -pack.potential[body % lane_count] * length_scale * g;
  }
}

/// Lengths are multiplied by `scale`, a power of two, during the summation.
template <class Rsqrt>
void sum_pairs(const plumbline_problem& problem, double scale, const MagnitudeRange& coordinate_range,
               plumbline_field& field) {
  std::vector<Pack> packs = pack_bodies(problem, scale, 3 * std::max(scale * coordinate_range.max, 1.0));
  const std::size_t block_count = choose_block_count(problem.n);
  const auto get_block = [&](std::size_t index) {
    return std::span(packs.data() + index * packs.size() / block_count,
                     packs.data() + (index + 1) * packs.size() / block_count);
  };
  const auto add_pairs =
      field.potential != nullptr ? Tile<Rsqrt, true>::add_pairs : Tile<Rsqrt, false>::add_pairs;
  const auto eps2 = static_cast<Real>(problem.eps2 * scale * scale);
  for_each_block_pair(block_count,
                      [&](std::size_t a, std::size_t b) { add_pairs(get_block(a), get_block(b), eps2); });
  unpack_field(packs, problem, scale, field);
}

void compute_forces(const plumbline_problem& problem, plumbline_field& field) {
  const MagnitudeRange coordinate_range = compute_magnitude_range(problem.position, 3 * problem.n);
  if constexpr (CorrectedRsqrt::is_available) {
    const std::optional<double> scale =
        std::is_same_v<Real, float> ? 1.0 : find_float_range_scale(problem, coordinate_range);
    if (scale) return sum_pairs<CorrectedRsqrt>(problem, *scale, coordinate_range, field);
  }
  sum_pairs<SqrtAndDivide>(problem, 1, coordinate_range, field);
}

}  // namespace cpu_simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cpu_simd {

HWY_EXPORT(compute_forces);

void dispatch_compute_forces(const plumbline_problem& problem, plumbline_field& field) {
  HWY_DYNAMIC_DISPATCH(compute_forces)(problem, field);
}

}  // namespace cpu_simd

int plumbline_forces(const plumbline_problem* problem, plumbline_field* field) {
  if (problem->n > 0) cpu_simd::dispatch_compute_forces(*problem, *field);
  return 0;
}
#endif
