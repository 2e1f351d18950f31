#pragma once

#include <cstddef>
#include <optional>

namespace plumbline {

/// The floating-point formats float and double. A less precise format compares less than a more precise one.
enum class Precision { f32, f64 };

enum class Method { direct, tree };
enum class MultipoleOrder { monopole, quadrupole };
enum class ForceSign { attractive, repulsive };
enum class PotentialSign { negative, positive };
enum class OutputQuantity { acceleration, force };

/// One time step of length dt, with a = a(x) and a' = a(x'). Contract::damping multiplies v' before any
/// later use.
enum class Scheme {
  kick_drift,  ///< v' = v + dt a;  x' = x + dt v'
  leapfrog,    ///< w = v + dt a / 2;  x' = x + dt w;  v' = w + dt a' / 2
  euler,       ///< v' = v + dt a;  x' = x + dt v
  taylor2,     ///< v' = v + dt a;  x' = x + dt v + dt^2 a / 2
  kick,        ///< v' = v + dt a;  x' = x
};

/// The accuracy, domain and conventions that a kernel declares. Every tolerance is derived from the contract
/// and the input. The members are the keys of a manifest's [contract] table; see docs/manifest.md.
struct Contract {
  Precision precision = Precision::f64;  ///< The precision in which the kernel stores its inputs and outputs.
  std::optional<Precision> arithmetic;   ///< The precision of sums and products, if coarser than `precision`.
  /// The precision of the reciprocal square root, if coarser than `arithmetic`.
  std::optional<Precision> root_precision;
  double rsqrt_ulps = 2;       ///< The maximum error of the reciprocal square root, in ulps.
  bool potential = false;      ///< The kernel also computes the potential.
  bool deterministic = false;  ///< Equal inputs give bit-identical outputs.

  Method method = Method::direct;
  /// The geometric opening angle, or the tree's own parameter if `median_error` and `p99_error` are declared.
  double theta = 0;
  MultipoleOrder order = MultipoleOrder::monopole;
  bool fixed_theta = false;  ///< theta is a constant in the source, so the kernel has no exact mode.
  /// The median and the 99th percentile of a tree's relative acceleration error |da| / |a|. A kernel declares
  /// them if `theta` is not a geometric opening angle.
  std::optional<double> median_error;
  std::optional<double> p99_error;

  std::size_t n_multiple = 1;
  std::size_t n_min = 1;
  std::optional<std::size_t> n_max;
  bool needs_softening = false;  ///< eps2 must be positive.
  bool needs_mass = false;       ///< Every mass must be positive.
  bool needs_distinct = false;   ///< No two bodies may coincide, even with softening.
  std::optional<double> fixed_g;
  std::optional<double> fixed_eps2;
  std::optional<double> fixed_dt;
  std::optional<double> fixed_mass;

  ForceSign sign = ForceSign::attractive;  ///< The sign of the acceleration; see also `potential_sign`.
  OutputQuantity returns = OutputQuantity::acceleration;
  PotentialSign potential_sign = PotentialSign::negative;
  bool self_potential = false;   ///< The potential includes -G m_i / eps.
  std::optional<Scheme> scheme;  ///< The integration scheme, if the kernel implements a time step.
  double damping = 1;

  friend bool operator==(const Contract&, const Contract&) = default;
};

}  // namespace plumbline
