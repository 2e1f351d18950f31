#pragma once

#include <memory>

#include "backends/plugin/sanitizer.hpp"
#include "backends/plugin/threading.hpp"

namespace plumbline::backends {

/// ThreadSanitizer cannot observe the synchronization in GCC's OpenMP runtime. So an OpenMP kernel runs with
/// LLVM's, which implements GCC's interface too, and with Archer, which reports its synchronization.
std::unique_ptr<Sanitizer> make_thread_sanitizer(const Manifest& manifest, Threading threading);

}  // namespace plumbline::backends
