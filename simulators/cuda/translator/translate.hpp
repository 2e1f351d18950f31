#pragma once

#include <string>
#include <string_view>

namespace plumbline::simulators::cuda {

/// Translates preprocessed CUDA into C++ for the simulator: kernels, launches, variables and inline PTX.
/// It accepts any text. Constructs that it cannot parse are left unchanged, for the compiler to reject.
std::string translate_source(std::string_view preprocessed_source);

/// Also removes the bodies of host-only functions, so that they may use APIs that the simulator does not
/// have.
std::string translate_device_code(std::string_view preprocessed_source);

}  // namespace plumbline::simulators::cuda
