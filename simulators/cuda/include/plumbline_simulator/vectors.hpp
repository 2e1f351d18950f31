// CUDA's vector types, with the sizes and alignments of the programming guide.
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define PLUMBLINE_SIMULATOR_VECTORS(name, T)                                    \
  struct name##1 { T x; };                                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  inline name##1 make_##name##1(T x) { return {x}; }                            \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }                    \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }            \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// NOLINTEND(bugprone-macro-parentheses)

PLUMBLINE_SIMULATOR_VECTORS(char, signed char)
PLUMBLINE_SIMULATOR_VECTORS(uchar, unsigned char)
PLUMBLINE_SIMULATOR_VECTORS(short, short)
PLUMBLINE_SIMULATOR_VECTORS(ushort, unsigned short)
PLUMBLINE_SIMULATOR_VECTORS(int, int)
PLUMBLINE_SIMULATOR_VECTORS(uint, unsigned)
PLUMBLINE_SIMULATOR_VECTORS(long, long)
PLUMBLINE_SIMULATOR_VECTORS(ulong, unsigned long)
PLUMBLINE_SIMULATOR_VECTORS(longlong, long long)
PLUMBLINE_SIMULATOR_VECTORS(ulonglong, unsigned long long)
PLUMBLINE_SIMULATOR_VECTORS(float, float)
PLUMBLINE_SIMULATOR_VECTORS(double, double)
#undef PLUMBLINE_SIMULATOR_VECTORS

struct alignas(16) double4_16a {
  double x, y, z, w;
};
struct alignas(32) double4_32a {
  double x, y, z, w;
};
inline double4_16a make_double4_16a(double x, double y, double z, double w) { return {x, y, z, w}; }
inline double4_32a make_double4_32a(double x, double y, double z, double w) { return {x, y, z, w}; }

struct dim3 {
  constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1) : x(vx), y(vy), z(vz) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }

  unsigned x, y, z;
};
