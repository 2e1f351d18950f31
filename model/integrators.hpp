#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "plumbline/core/contract.hpp"
#include "support/enum_names.hpp"

namespace plumbline {

/// One stage of a time step. With `a` evaluated at the positions at the start of the stage:
///
///   x' = x + dt (drift v + kick_in_drift dt a)
///   v' = v + kick dt a
struct IntegratorStage {
  double drift = 0;
  double kick_in_drift = 0;
  double kick = 0;

  constexpr bool changes_position() const { return drift != 0 || kick_in_drift != 0; }
};

struct Integrator {
  const char* name;
  int order;           ///< The global order of convergence; 0 if the steps do not approximate the trajectory.
  bool is_symplectic;  ///< Every drift uses the kicked velocity, so angular momentum is conserved.
  std::span<const IntegratorStage> stages;
};

namespace detail {

template <IntegratorStage... stages>
inline constexpr std::array stage_list{stages...};

}  // namespace detail

/// One row per Scheme, in enumerator order.
inline constexpr std::array integrators{
    Integrator{"kick-drift", 1, true, detail::stage_list<IntegratorStage{1, 1, 1}>},
    Integrator{"leapfrog", 2, true,
               detail::stage_list<IntegratorStage{1, 0.5, 0.5}, IntegratorStage{0, 0, 0.5}>},
    Integrator{"euler", 1, false, detail::stage_list<IntegratorStage{1, 0, 1}>},
    Integrator{"taylor2", 1, false, detail::stage_list<IntegratorStage{1, 0.5, 1}>},
    Integrator{"kick", 0, true, detail::stage_list<IntegratorStage{0, 0, 1}>},
};

constexpr const Integrator& get_integrator(Scheme scheme) { return integrators[std::to_underlying(scheme)]; }

constexpr auto list_enum_names(Scheme) {
  std::array<const char*, integrators.size()> names{};
  std::ranges::transform(integrators, names.begin(), &Integrator::name);
  return names;
}

}  // namespace plumbline
