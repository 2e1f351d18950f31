#pragma once

#include <filesystem>
#include <memory>

#include "backends/manifest/manifest.hpp"
#include "model/kernel.hpp"

// The worker's side of the plugin interface in plumbline/kernel.h.
namespace plumbline::backends {

/// Loads the library, which is never unloaded. The returned kernel calls it on guarded buffers, and its
/// device is the one that plumbline_describe reports, or else the CPU. A KernelFault, LimitError or
/// UnavailableError that the library throws propagates; any other exception becomes a KernelFault.
std::unique_ptr<Kernel> load_plugin(const std::filesystem::path& library, const Manifest& manifest);

}  // namespace plumbline::backends
