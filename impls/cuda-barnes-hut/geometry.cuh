// Vectors, bounding boxes and warp-level reductions.
#pragma once

#include <cuda_runtime.h>
#include <math.h>

namespace barnes_hut {

constexpr unsigned full_warp_mask = 0xffffffffU;

__device__ inline int get_lane_index() { return threadIdx.x % 32; }
__device__ inline int get_thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// The number of bits of `lane_mask` that are set below the calling lane's bit.
__device__ inline int count_lower_lanes(unsigned lane_mask) {
  return __popc(lane_mask & ((1U << get_lane_index()) - 1));
}

__device__ inline float3 get_xyz(float4 a) { return {a.x, a.y, a.z}; }
__device__ inline float4 append_w(float3 a, float w) { return {a.x, a.y, a.z, w}; }
__device__ inline float3 operator+(float3 a, float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
__device__ inline float3 operator-(float3 a, float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
__device__ inline float3 operator*(float s, float3 a) { return {s * a.x, s * a.y, s * a.z}; }
__device__ inline float get_max_component(float3 a) { return fmaxf(fmaxf(a.x, a.y), a.z); }

__device__ inline float3 select_min_components(float3 a, float3 b) {
  return {fminf(a.x, b.x), fminf(a.y, b.y), fminf(a.z, b.z)};
}

__device__ inline float3 select_max_components(float3 a, float3 b) {
  return {fmaxf(a.x, b.x), fmaxf(a.y, b.y), fmaxf(a.z, b.z)};
}

/// Returns the dot product of `a` and `b`, plus `c`.
__device__ inline float dot(float3 a, float3 b, float c = 0) {
  return fmaf(a.z, b.z, fmaf(a.y, b.y, fmaf(a.x, b.x, c)));
}

/// |a|, also for components whose squares would overflow or underflow.
__device__ inline float compute_norm(float3 a) { return hypotf(hypotf(a.x, a.y), a.z); }

/// Returns s * a + b, with one fused multiply-add per component.
__device__ inline float3 add_scaled_vector(float s, float3 a, float3 b) {
  return {fmaf(s, a.x, b.x), fmaf(s, a.y, b.y), fmaf(s, a.z, b.z)};
}

/// Returns the hardware estimate of 1 / sqrt(value). rsqrtf would add three instructions to handle subnormal
/// arguments, which the scaling in Frame excludes.
__device__ inline float approximate_rsqrt(float value) {
  float result;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}

struct Sum {
  __device__ float operator()(float a, float b) const { return a + b; }
};

struct Min {
  __device__ float operator()(float a, float b) const { return fminf(a, b); }
  __device__ int operator()(int a, int b) const { return min(a, b); }
};

struct Max {
  __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

/// Butterfly reduction with the XOR masks FirstMask, 2 FirstMask, ... below Width. With FirstMask = 1 it
/// reduces each aligned group of Width lanes.
template <int Width, int FirstMask = 1, class Number, class Operation>
__device__ inline Number reduce_lanes(Number value, Operation operation) {
#pragma unroll
  for (int mask = FirstMask; mask < Width; mask *= 2)
    value = operation(value, __shfl_xor_sync(full_warp_mask, value, mask));
  return value;
}

template <int Width, int FirstMask = 1, class Operation>
__device__ inline float3 reduce_lanes(float3 v, Operation operation) {
  return {reduce_lanes<Width, FirstMask>(v.x, operation), reduce_lanes<Width, FirstMask>(v.y, operation),
          reduce_lanes<Width, FirstMask>(v.z, operation)};
}

/// An axis-aligned bounding box.
struct Box {
  float3 low;
  float3 high;

  __device__ float3 get_center() const { return 0.5F * (low + high); }
  __device__ float compute_half_diagonal2() const { return 0.25F * dot(high - low, high - low); }

  /// The squared distance from `point` to the box, or 0 if the point is inside.
  __device__ float compute_distance2(float3 point) const {
    const float3 gap = select_max_components(select_max_components(low - point, point - high), {});
    return dot(gap, gap);
  }
};

__device__ inline Box make_point_box(float3 point) { return {point, point}; }
__device__ inline Box merge_boxes(const Box& a, const Box& b) {
  return {select_min_components(a.low, b.low), select_max_components(a.high, b.high)};
}

/// The bounding box of the boxes of each aligned group of Width lanes.
template <int Width>
__device__ inline Box merge_lane_boxes(const Box& box) {
  return {reduce_lanes<Width>(box.low, Min{}), reduce_lanes<Width>(box.high, Max{})};
}

/// A bounding box that threads extend concurrently, in any order. Zero-filled memory is the empty box.
class AtomicBox {
 public:
  /// Moves one of the six faces outward to enclose `box`. Six lanes can update one face each.
  __device__ void extend_face(int face, const Box& box) {
    const float3 corner = face < 3 ? -1.0F * box.low : box.high;
    const int axis = face % 3;
    atomicMax(faces_ + face, encode_coordinate(axis == 0 ? corner.x : axis == 1 ? corner.y : corner.z));
  }

  __device__ Box get_box() const { return {-1.0F * decode_corner(0), decode_corner(3)}; }

 private:
  // An order-preserving mapping between floats and unsigned integers, for atomicMax.
  static constexpr unsigned sign_bit = 1U << 31;
  __device__ static unsigned encode_coordinate(float value) {
    const unsigned bits = __float_as_uint(value);
    return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
  }
  __device__ static float decode_coordinate(unsigned bits) {
    return __uint_as_float((bits & sign_bit) != 0 ? bits ^ sign_bit : ~bits);
  }

  __device__ float3 decode_corner(int first_face) const {
    return {decode_coordinate(faces_[first_face]), decode_coordinate(faces_[first_face + 1]),
            decode_coordinate(faces_[first_face + 2])};
  }

  unsigned faces_[6];
};

}  // namespace barnes_hut
