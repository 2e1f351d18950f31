#pragma once

#include <filesystem>

#include "backends/toolchain/compile_job.hpp"

namespace plumbline::backends {

/// The job that compiles the manifest's C, C++ and Fortran sources. The CUDA back end builds plugins that
/// have a .cu source itself.
CompileJob make_plugin_job(const Manifest& manifest);

/// Returns manifest.library, or else the result of make_plugin_job.
std::filesystem::path build_plugin(const Manifest& manifest);

}  // namespace plumbline::backends
