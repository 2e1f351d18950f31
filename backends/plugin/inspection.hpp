#pragma once

#include <filesystem>
#include <memory>

#include "backends/manifest/manifest.hpp"
#include "model/kernel.hpp"

namespace plumbline::backends {

/// Extends run_sanitizer of a plugin that runs on the CPU with the compiler's sanitizers and with runs on
/// several thread counts. A tool that cannot check the kernel is omitted, and the result of run_sanitizer
/// says why. `plugin` is the result of load_plugin(library, manifest).
std::unique_ptr<Kernel> add_inspection_tools(std::unique_ptr<Kernel> plugin, const Manifest& manifest,
                                             const std::filesystem::path& library);

}  // namespace plumbline::backends
