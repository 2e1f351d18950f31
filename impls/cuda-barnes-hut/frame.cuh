// The internal origin and units of the tree. The transformation is exact: a translation that cancels leading
// digits, followed by scaling with powers of two.
#pragma once

#include "geometry.cuh"

namespace barnes_hut {

// The quadrupole term computes r^-5 and m r^4. Both are normal floats if 2^-25 <= r <= 2^24 and the total
// mass is below 2^28. The system is scaled to the top of those ranges, and cells nearer than 2^-25 are
// opened.
constexpr int size_exponent = 22;
constexpr int total_mass_exponent = 28;
constexpr float min_cell_distance2 = 0x1p-50F;

/// Below this mass, m / r^3 may underflow, so the body needs the range-safe form of add_body_term().
constexpr float min_fast_path_mass = 0x1p-54F;

/// A massless body outside the scaled system, for padding a partial tile.
__device__ inline float4 make_padding_body() { return {0x1p23F, 0, 0, 0}; }

struct ForceLaw {
  float g = 1;
  float eps2 = 0;

  bool operator==(const ForceLaw&) const = default;
};

/// The bounding box and the largest mass of all bodies. Must be zero-filled before each force evaluation.
struct SystemBounds {
  AtomicBox box;
  unsigned
      max_mass_bits;  ///< The largest mass as a bit pattern, which preserves the order of positive floats.
};

__global__ void compute_system_bounds(const float4* __restrict__ bodies, int body_count,
                                      SystemBounds* bounds) {
  Box box = make_point_box(get_xyz(bodies[0]));
  float max_mass = 0;
  for (int i = get_thread_index(); i < body_count; i += gridDim.x * blockDim.x) {
    const float4 body = bodies[i];
    box = merge_boxes(box, make_point_box(get_xyz(body)));
    max_mass = fmaxf(max_mass, body.w);
  }
  box = merge_lane_boxes<32>(box);
  max_mass = reduce_lanes<32>(max_mass, Max{});
  if (get_lane_index() < 6) bounds->box.extend_face(get_lane_index(), box);
  if (get_lane_index() == 6 && max_mass > 0) atomicMax(&bounds->max_mass_bits, __float_as_uint(max_mass));
}

class Frame {
 public:
  __device__ Frame(const SystemBounds& bounds, const ForceLaw& law, int body_count) {
    const Box box = bounds.box.get_box();
    origin_ = {choose_exact_origin(box.low.x, box.high.x), choose_exact_origin(box.low.y, box.high.y),
               choose_exact_origin(box.low.z, box.high.z)};
    const float size = fmaxf(get_max_component(select_max_components(box.high - origin_, origin_ - box.low)),
                             sqrtf(law.eps2));
    length_shift_ = size_exponent - get_exponent(size);
    mass_shift_ = total_mass_exponent - get_exponent(static_cast<float>(body_count)) -
                  get_exponent(__uint_as_float(bounds.max_mass_bits));
    g_fraction_ = frexpf(law.g, &g_exponent_);
    eps2_ = ldexpf(law.eps2, 2 * length_shift_);
  }

  __device__ float get_eps2() const { return eps2_; }

  /// Converts a position and mass from the caller's units to the internal ones.
  __device__ float4 normalize_body(float4 body) const {
    return append_w(scale_vector(get_xyz(body) - origin_, length_shift_), ldexpf(body.w, mass_shift_));
  }

  /// Converts the sums of m d / r^3 and m / r to the acceleration and potential in the caller's units.
  __device__ float4 denormalize_field(float4 sums) const {
    const int shift = g_exponent_ - mass_shift_ + length_shift_;
    return append_w(scale_vector(g_fraction_ * get_xyz(sums), shift + length_shift_),
                    ldexpf(-g_fraction_ * sums.w, shift));
  }

 private:
  /// Returns an origin whose subtraction from every coordinate in [low, high] is exact: the end nearer to 0,
  /// or else 0. Two floats within a factor of two of each other have an exact difference (Sterbenz's lemma).
  __device__ static float choose_exact_origin(float low, float high) {
    if (low > 0 && high <= 2 * low) return low;
    return high < 0 && low >= 2 * high ? high : 0;
  }

  __device__ static int get_exponent(float value) {
    int exponent = 0;
    frexpf(value, &exponent);
    return exponent;
  }

  __device__ static float3 scale_vector(float3 v, int exponent) {
    return {ldexpf(v.x, exponent), ldexpf(v.y, exponent), ldexpf(v.z, exponent)};
  }

  float3 origin_;
  int length_shift_;
  int mass_shift_;
  float g_fraction_;
  int g_exponent_;
  float eps2_;
};

}  // namespace barnes_hut
