#pragma once

#include <filesystem>

#include "backends/worker/client.hpp"
#include "support/subprocess.hpp"

namespace plumbline::backends {

/// The file does not exist if the back end is optional and was not built.
std::filesystem::path get_worker_path(BackendKind kind);

/// The command that starts a worker to serve requests. Throws MissingDependencyError if the back end was not
/// built.
ProcessCommand make_worker_command(BackendKind kind, const WorkerOptions& options);

/// True if the back end's driver_library is the only shared library of the worker that the dynamic loader
/// cannot find in options.environment.
bool is_driver_library_missing(BackendKind kind, const WorkerOptions& options);

}  // namespace plumbline::backends
