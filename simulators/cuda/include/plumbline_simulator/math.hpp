// The mathematical functions that CUDA adds to <math.h>, and the approximate instructions of PTX.
#pragma once

#include <math.h>
#include <stdint.h>

#include <type_traits>

namespace plumbline_simulator {

[[gnu::always_inline]] inline float flush_subnormal(float x) {
  return __builtin_expect(__builtin_fabsf(x) < 0x1p-126F, 0) ? __builtin_copysignf(0, x) : x;
}

/// The approximate f64 instructions read and write only the upper 32 bits (PTX ISA, rsqrt.approx.ftz.f64),
/// which hold 20 bits of mantissa. An exact result would hide a missing Newton iteration.
[[gnu::always_inline]] inline double clear_lower_word(double x) {
  return __builtin_bit_cast(double, __builtin_bit_cast(uint64_t, x) & 0xffffffff00000000U);
}

[[gnu::always_inline]] inline double flush_subnormal(double x) {
  return __builtin_expect(__builtin_fabs(x) < 0x1p-1022, 0) ? __builtin_copysign(0, x) : x;
}

/// Saturates like PTX's cvt. NaN converts to 0 for 32-bit types and to 1 << 63 for 64-bit types.
template <class Integer>
Integer convert_to_integer(double x) {
  constexpr int bit_count = 8 * sizeof(Integer);
  constexpr auto top_bit = static_cast<Integer>(uint64_t{1} << (bit_count - 1));
  constexpr Integer min_value = std::is_signed_v<Integer> ? top_bit : 0;
  constexpr Integer max_value = ~min_value;
  if (x != x) return bit_count == 64 ? top_bit : 0;
  if (x <= static_cast<double>(min_value)) return min_value;
  return x >= static_cast<double>(max_value) ? max_value : static_cast<Integer>(x);
}

}  // namespace plumbline_simulator

// A square root followed by a division has a relative error of 2^-23; the hardware's rsqrt.approx.f32 has
// 2^-22.9. These are templates, so overload resolution prefers a definition in the C library or the source.
template <class = void>
[[gnu::always_inline]] inline float rsqrtf(float x) {
  return 1 / __builtin_sqrtf(x);
}

template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
[[gnu::always_inline]] inline auto rsqrt(T x) {
  if constexpr (std::is_same_v<T, float>) {
    return 1 / __builtin_sqrtf(x);
  } else {
    return 1 / __builtin_sqrt(x);
  }
}

// As in CUDA these are not templates, so they take precedence over std::min under `using namespace std`.
#define PLUMBLINE_SIMULATOR_EXTREMA(A, B, Result)                                                    \
  constexpr Result min(A a, B b) { return static_cast<Result>(b) < static_cast<Result>(a) ? b : a; } \
  constexpr Result max(A a, B b) { return static_cast<Result>(a) < static_cast<Result>(b) ? b : a; }
#define PLUMBLINE_SIMULATOR_INTEGER_EXTREMA(T)                    \
  PLUMBLINE_SIMULATOR_EXTREMA(T, T, T)                            \
  PLUMBLINE_SIMULATOR_EXTREMA(unsigned T, unsigned T, unsigned T) \
  PLUMBLINE_SIMULATOR_EXTREMA(T, unsigned T, unsigned T)          \
  PLUMBLINE_SIMULATOR_EXTREMA(unsigned T, T, unsigned T)
PLUMBLINE_SIMULATOR_INTEGER_EXTREMA(int)
PLUMBLINE_SIMULATOR_INTEGER_EXTREMA(long)
PLUMBLINE_SIMULATOR_INTEGER_EXTREMA(long long)
#undef PLUMBLINE_SIMULATOR_INTEGER_EXTREMA
#undef PLUMBLINE_SIMULATOR_EXTREMA

inline float min(float a, float b) { return fminf(a, b); }
inline float max(float a, float b) { return fmaxf(a, b); }
inline double min(double a, double b) { return fmin(a, b); }
inline double max(double a, double b) { return fmax(a, b); }
inline double min(float a, double b) { return fmin(a, b); }
inline double max(float a, double b) { return fmax(a, b); }
inline double min(double a, float b) { return fmin(a, b); }
inline double max(double a, float b) { return fmax(a, b); }
inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }

inline float rcbrtf(float x) { return static_cast<float>(1 / cbrt(double{x})); }
inline double rcbrt(double x) { return 1 / cbrt(x); }
inline float rhypotf(float x, float y) { return static_cast<float>(1 / hypot(double{x}, double{y})); }
inline double rhypot(double x, double y) { return 1 / hypot(x, y); }

inline double norm4d(double x, double y, double z, double w) {
  using Wide = long double;
  return static_cast<double>(sqrtl(Wide{x} * x + Wide{y} * y + Wide{z} * z + Wide{w} * w));
}
inline double norm3d(double x, double y, double z) { return norm4d(x, y, z, 0); }
inline double rnorm4d(double x, double y, double z, double w) { return 1 / norm4d(x, y, z, w); }
inline double rnorm3d(double x, double y, double z) { return rnorm4d(x, y, z, 0); }
inline float norm4df(float x, float y, float z, float w) { return static_cast<float>(norm4d(x, y, z, w)); }
inline float norm3df(float x, float y, float z) { return norm4df(x, y, z, 0); }
inline float rnorm4df(float x, float y, float z, float w) { return static_cast<float>(rnorm4d(x, y, z, w)); }
inline float rnorm3df(float x, float y, float z) { return rnorm4df(x, y, z, 0); }

inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fsub_rn(float a, float b) { return a - b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __fdiv_rn(float a, float b) { return a / b; }
inline float __fmaf_rn(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
inline float __frcp_rn(float x) { return 1 / x; }
inline float __fsqrt_rn(float x) { return __builtin_sqrtf(x); }
inline float __frsqrt_rn(float x) { return static_cast<float>(1 / __builtin_sqrt(x)); }
inline float __fdividef(float a, float b) { return a * plumbline_simulator::flush_subnormal(1 / b); }
inline float fdividef(float a, float b) { return a / b; }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
inline double __dadd_rn(double a, double b) { return a + b; }
inline double __dsub_rn(double a, double b) { return a - b; }
inline double __dmul_rn(double a, double b) { return a * b; }
inline double __ddiv_rn(double a, double b) { return a / b; }
inline double __fma_rn(double a, double b, double c) { return __builtin_fma(a, b, c); }
inline double __drcp_rn(double x) { return 1 / x; }
inline double __dsqrt_rn(double x) { return __builtin_sqrt(x); }

// The C library declares these names without exporting them.
#define __expf(x) exp2f(1.442695041F * (x))
#define __logf(x) (0.693147181F * log2f(x))
#define __log2f(x) log2f(x)
#define __powf(x, y) exp2f((y) * log2f(x))
#define __sinf(x) sinf(x)
#define __cosf(x) cosf(x)
#define __sincosf(x, sine, cosine) sincosf(x, sine, cosine)

inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
inline int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) {
  return __builtin_bit_cast(double,
                            uint64_t{static_cast<unsigned>(high)} << 32U | static_cast<unsigned>(low));
}

inline float __double2float_rn(double x) { return static_cast<float>(x); }
inline float __double2float_rd(double x) {
  const auto rounded = static_cast<float>(x);
  return rounded > x ? nextafterf(rounded, -INFINITY) : rounded;
}
inline float __double2float_ru(double x) { return -__double2float_rd(-x); }
inline float __double2float_rz(double x) { return x < 0 ? __double2float_ru(x) : __double2float_rd(x); }
inline float __int2float_rn(int x) { return static_cast<float>(x); }
inline float __uint2float_rn(unsigned x) { return static_cast<float>(x); }
inline double __int2double_rn(int x) { return x; }
inline double __uint2double_rn(unsigned x) { return x; }

#define PLUMBLINE_SIMULATOR_CONVERSIONS(name, From, To)                                             \
  inline To name##_rn(From x) { return plumbline_simulator::convert_to_integer<To>(nearbyint(x)); } \
  inline To name##_rz(From x) { return plumbline_simulator::convert_to_integer<To>(trunc(x)); }     \
  inline To name##_rd(From x) { return plumbline_simulator::convert_to_integer<To>(floor(x)); }     \
  inline To name##_ru(From x) { return plumbline_simulator::convert_to_integer<To>(ceil(x)); }
PLUMBLINE_SIMULATOR_CONVERSIONS(__float2int, float, int)
PLUMBLINE_SIMULATOR_CONVERSIONS(__float2uint, float, unsigned)
PLUMBLINE_SIMULATOR_CONVERSIONS(__float2ll, float, long long)
PLUMBLINE_SIMULATOR_CONVERSIONS(__float2ull, float, unsigned long long)
PLUMBLINE_SIMULATOR_CONVERSIONS(__double2int, double, int)
PLUMBLINE_SIMULATOR_CONVERSIONS(__double2uint, double, unsigned)
PLUMBLINE_SIMULATOR_CONVERSIONS(__double2ll, double, long long)
PLUMBLINE_SIMULATOR_CONVERSIONS(__double2ull, double, unsigned long long)
#undef PLUMBLINE_SIMULATOR_CONVERSIONS

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }

inline unsigned long long __brevll(unsigned long long x) {
  unsigned long long reversed = 0;
  for (unsigned bit = 0; bit < 64; ++bit) reversed = reversed << 1U | (x >> bit & 1U);
  return reversed;
}
inline unsigned __brev(unsigned x) { return static_cast<unsigned>(__brevll(x) >> 32U); }

inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffffU) * (b & 0xffffffU); }
inline int __mul24(int a, int b) { return static_cast<int>(int64_t{a << 8 >> 8} * (b << 8 >> 8)); }
inline unsigned __umulhi(unsigned a, unsigned b) { return static_cast<unsigned>(uint64_t{a} * b >> 32U); }
inline int __mulhi(int a, int b) { return static_cast<int>(int64_t{a} * b >> 32); }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return static_cast<unsigned long long>(__uint128_t{a} * b >> 64U);
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((uint64_t{high} << 32U | low) << (shift & 31U) >> 32U);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((uint64_t{high} << 32U | low) >> (shift & 31U));
}
