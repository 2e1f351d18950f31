#pragma once

#include <cmath>
#include <cstddef>

namespace plumbline {

template <class Number>
struct Vector3 {
  Number x{}, y{}, z{};

  Number& operator[](std::size_t axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  const Number& operator[](std::size_t axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

  Vector3& operator+=(const Vector3& other) { return *this = *this + other; }
  Vector3& operator-=(const Vector3& other) { return *this = *this - other; }

  friend Vector3 operator+(const Vector3& a, const Vector3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vector3 operator-(const Vector3& a, const Vector3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vector3 operator-(const Vector3& a) { return {-a.x, -a.y, -a.z}; }
  friend Vector3 operator*(const Number& s, const Vector3& a) { return {s * a.x, s * a.y, s * a.z}; }
  friend bool operator==(const Vector3&, const Vector3&) = default;
};

using Vec3 = Vector3<double>;

template <class Number>
Number dot(const Vector3<Number>& a, const Vector3<Number>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class Number>
Vector3<Number> cross(const Vector3<Number>& a, const Vector3<Number>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline double norm(const Vec3& a) { return std::sqrt(dot(a, a)); }

/// The absolute value of each component.
inline Vec3 abs_components(const Vec3& a) { return {std::abs(a.x), std::abs(a.y), std::abs(a.z)}; }

}  // namespace plumbline
