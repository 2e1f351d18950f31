#pragma once

#include <string_view>

// Distinguishes a CUDA feature that the simulator lacks from a misspelled name, without nvcc. The names of
// the toolkit are listed in toolkit_names/.
namespace plumbline::backends::cuda {

/// Whether the first error in GCC's output is a missing header, library, identifier or member of the CUDA
/// toolkit, and no later error is a misspelled one.
bool reports_only_missing_toolkit_names(std::string_view compiler_output);

}  // namespace plumbline::backends::cuda
