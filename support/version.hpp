#pragma once

#include <string_view>

namespace plumbline {

/// Plumbline's version, such as "0.2.0".
std::string_view get_version();

/// The name and version of the compiler that built Plumbline.
std::string_view get_compiler_version();

}  // namespace plumbline
