#pragma once

#include <string>

#include "backends/toolchain/compile_job.hpp"

namespace plumbline::backends {

/// The key of a prebuilt library: a hash of the job's settings and input files. It covers neither the
/// compiler nor the location of the kernel or of the installed tree.
std::string compute_content_key(const CompileJob& job);

/// The key in the user's cache. It also covers `compiler_versions`, the environment variables that affect a
/// compiler, and the installed static libraries that the job links.
std::string compute_user_cache_key(const CompileJob& job, const std::string& compiler_versions);

}  // namespace plumbline::backends
