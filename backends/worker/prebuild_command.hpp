#pragma once

#include <functional>
#include <span>

#include "backends/manifest/manifest.hpp"

namespace plumbline::backends {

/// Implements the command that impls/CMakeLists.txt runs for each bundled kernel:
///
///   WORKER prebuild MANIFEST strict|lenient STAMP BACKEND_STAMP_DIRECTORY
///
/// Any worker accepts any manifest: if the manifest selects another back end, this process is replaced by
/// that worker. The command writes the depfile STAMP.d, which lists the kernel's inputs and, if it exists,
/// BACKEND_STAMP_DIRECTORY/KIND.stamp.
///
/// `arguments` is main's argv. `compile_variants` is Backend::compile_variants, and may be empty.
void run_prebuild_command(std::span<char*> arguments,
                          const std::function<void(const Manifest&)>& compile_variants);

}  // namespace plumbline::backends
