#pragma once

#include <string_view>

#include "backends/device/joined_source.hpp"

namespace plumbline::backends::opencl {

/// Throws KernelFault for the first error in Oclgrind's log, or SanitizerLimitError if Oclgrind could not
/// complete the analysis.
void check_oclgrind_log(std::string_view log, const device::JoinedSource& source);

}  // namespace plumbline::backends::opencl
