#include "support/version.hpp"

namespace plumbline {

std::string_view get_version() { return PLUMBLINE_VERSION; }

std::string_view get_compiler_version() { return PLUMBLINE_COMPILER; }

}  // namespace plumbline
