// Evaluates each pair between two blocks of bodies once. This file is compiled once per instruction set, so
// it has no include guard.
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "rsqrt-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cpu_simd::HWY_NAMESPACE {

using Real = REAL;
using Tag = hn::ScalableTag<Real>;
using Vector = hn::Vec<Tag>;

constexpr std::size_t lane_count = hn::MaxLanes(Tag());

struct alignas(sizeof(Vector)) LaneArray : std::array<Real, lane_count> {
  HWY_INLINE Vector load() const { return hn::Load(Tag(), data()); }
  HWY_INLINE void store(Vector values) { hn::Store(values, Tag(), data()); }
};

/// lane_count bodies and their sums. G and the sign of the potential are applied in unpack_field().
struct Pack {
  LaneArray x, y, z, mass;
  LaneArray ax, ay, az, potential;
};

struct Sums {
  Vector x, y, z, potential;
};

struct Separation {
  Vector x, y, z;

  HWY_INLINE Vector compute_softened_r2(Vector eps2) const {
    return hn::MulAdd(z, z, hn::MulAdd(y, y, hn::MulAdd(x, x, eps2)));
  }
};

/// One body broadcast to all lanes, with a partial sum per lane.
struct Target {
  Vector x, y, z, mass;
  Sums sums;

  HWY_INLINE void load_body(const Pack& pack, std::size_t lane) {
    x = hn::Set(Tag(), pack.x[lane]);
    y = hn::Set(Tag(), pack.y[lane]);
    z = hn::Set(Tag(), pack.z[lane]);
    mass = hn::Set(Tag(), pack.mass[lane]);
    sums.x = sums.y = sums.z = sums.potential = hn::Zero(Tag());
  }

  HWY_INLINE Separation compute_separation(const Pack& sources) const {
    return {hn::Sub(sources.x.load(), x), hn::Sub(sources.y.load(), y), hn::Sub(sources.z.load(), z)};
  }
};

/// `Rsqrt` is one of the policies in rsqrt-inl.hpp.
template <class Rsqrt, bool WithPotential>
class Tile {
 public:
  static void add_pairs(std::span<Pack> targets, std::span<Pack> sources, Real eps2) {
    const bool is_diagonal = targets.data() == sources.data();
    for (std::size_t index = 0; index < targets.size(); ++index) {
      for (std::size_t lane = 0; lane < lane_count; lane += group_size) {
        add_group(targets[index], lane, is_diagonal ? sources.subspan(index + 1) : sources, is_diagonal,
                  eps2);
      }
    }
  }

 private:
  /// The number of targets that share each load and store of the sources' sums.
  static constexpr std::size_t group_size = std::min<std::size_t>(4, lane_count);
  /// The number of source packs whose seeds are computed together. The seeds must fit in the L1 cache.
  static constexpr std::size_t batch_size = 32;
  using Group = std::array<Target, group_size>;

  static HWY_INLINE void add_group(Pack& target_pack, std::size_t first_lane, std::span<Pack> sources,
                                   bool is_diagonal, Real scalar_eps2) {
    const Vector eps2 = hn::Set(Tag(), scalar_eps2);
    Group group{};
#pragma GCC unroll 4
    for (std::size_t k = 0; k < group_size; ++k) {
      group[k].load_body(target_pack, first_lane + k);
      if (is_diagonal) add_pairs_within_pack(group[k], target_pack, first_lane + k, eps2);
    }
    for (std::size_t begin = 0; begin < sources.size(); begin += batch_size) {
      add_batch(group, sources.subspan(begin, std::min(batch_size, sources.size() - begin)), eps2);
    }
#pragma GCC unroll 4
    for (std::size_t k = 0; k < group_size; ++k) {
      target_pack.ax[first_lane + k] += sum_lanes(group[k].sums.x);
      target_pack.ay[first_lane + k] += sum_lanes(group[k].sums.y);
      target_pack.az[first_lane + k] += sum_lanes(group[k].sums.z);
      if constexpr (WithPotential)
        target_pack.potential[first_lane + k] += sum_lanes(group[k].sums.potential);
    }
  }

  /// Adds the other bodies of the target's pack. No reaction is applied, because each of those bodies is also
  /// processed as a target.
  static HWY_INLINE void add_pairs_within_pack(Target& target, const Pack& pack, std::size_t lane,
                                               Vector eps2) {
    const auto self_mask = hn::Eq(hn::Iota(Tag(), 0), hn::Set(Tag(), static_cast<Real>(lane)));
    const Separation d = target.compute_separation(pack);
    const Vector r2 = d.compute_softened_r2(eps2);
    const Vector mass_over_r3 =
        hn::Mul(pack.mass.load(), Rsqrt::compute_inverse_cube(r2, Rsqrt::compute_seed(r2)));
    add_action(target.sums, hn::IfThenZeroElse(self_mask, mass_over_r3), d, r2);
  }

  /// Accumulates the pairs between `group` and `sources`. The seeds are computed in a separate loop, because
  /// in a single loop the dependency chain from a separation to its sum would stall the arithmetic units.
  static HWY_INLINE void add_batch(Group& group, std::span<Pack> sources, Vector eps2) {
    struct PendingPair {
      Vector r2, seed;
    };
    PendingPair pending[batch_size][group_size];
    for (std::size_t j = 0; j < sources.size(); ++j) {
#pragma GCC unroll 4
      for (std::size_t k = 0; k < group_size; ++k) {
        const Vector r2 = group[k].compute_separation(sources[j]).compute_softened_r2(eps2);
        pending[j][k] = {r2, Rsqrt::compute_seed(r2)};
      }
    }
    for (std::size_t j = 0; j < sources.size(); ++j) {
      Pack& pack = sources[j];
      Sums reaction{pack.ax.load(), pack.ay.load(), pack.az.load(), pack.potential.load()};
      Vector inverse_cubes[group_size];
#pragma GCC unroll 4
      for (std::size_t k = 0; k < group_size; ++k) {
        inverse_cubes[k] = Rsqrt::compute_inverse_cube(pending[j][k].r2, pending[j][k].seed);
      }
#pragma GCC unroll 4
      for (std::size_t k = 0; k < group_size; ++k) {
        const Separation d = group[k].compute_separation(pack);
        add_action(group[k].sums, hn::Mul(pack.mass.load(), inverse_cubes[k]), d, pending[j][k].r2);
        add_reaction(reaction, hn::Mul(group[k].mass, inverse_cubes[k]), d, pending[j][k].r2);
      }
      pack.ax.store(reaction.x);
      pack.ay.store(reaction.y);
      pack.az.store(reaction.z);
      if constexpr (WithPotential) pack.potential.store(reaction.potential);
    }
  }

  static HWY_INLINE void add_action(Sums& sums, Vector mass_over_r3, const Separation& d, Vector r2) {
    sums.x = hn::MulAdd(mass_over_r3, d.x, sums.x);
    sums.y = hn::MulAdd(mass_over_r3, d.y, sums.y);
    sums.z = hn::MulAdd(mass_over_r3, d.z, sums.z);
    if constexpr (WithPotential) sums.potential = hn::MulAdd(mass_over_r3, r2, sums.potential);
  }

  static HWY_INLINE void add_reaction(Sums& sums, Vector mass_over_r3, const Separation& d, Vector r2) {
    sums.x = hn::NegMulAdd(mass_over_r3, d.x, sums.x);
    sums.y = hn::NegMulAdd(mass_over_r3, d.y, sums.y);
    sums.z = hn::NegMulAdd(mass_over_r3, d.z, sums.z);
    if constexpr (WithPotential) sums.potential = hn::MulAdd(mass_over_r3, r2, sums.potential);
  }

  static HWY_INLINE Real sum_lanes(Vector values) { return hn::GetLane(hn::SumOfLanes(Tag(), values)); }
};

}  // namespace cpu_simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
