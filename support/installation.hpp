#pragma once

#include <filesystem>

// The build tree and the installed tree have the same layout, and both are relocatable.
namespace plumbline {

/// Makes get_installation_root() return `root`, for an executable outside the build or installed tree. Call
/// it before the functions below.
void set_installation_root(const std::filesystem::path& root);

/// The nearest parent directory of the running executable that contains share/plumbline. Throws SystemError.
std::filesystem::path get_installation_root();

/// The directory of the worker executables and loadable modules.
inline std::filesystem::path get_library_directory() { return get_installation_root() / "lib/plumbline"; }

/// The directory of the golden files, bundled kernels and report templates.
inline std::filesystem::path get_data_directory() { return get_installation_root() / "share/plumbline"; }

}  // namespace plumbline
