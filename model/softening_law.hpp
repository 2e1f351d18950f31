#pragma once

#include <array>

#include "support/enum_names.hpp"

namespace plumbline {

/// A softening length eps is always Plummer-equivalent: the potential at zero distance is -G m / eps.
enum class SofteningLaw { plummer, spline };
constexpr auto list_enum_names(SofteningLaw) { return std::array{"plummer", "spline"}; }

/// The cubic spline is Newtonian beyond this many softening lengths.
inline constexpr double spline_width_in_eps = 2.8;

}  // namespace plumbline
