#include "backends/worker/worker_executable.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/system_info.hpp"
#include "support/text.hpp"

namespace plumbline::backends {
namespace {

/// Queries the dynamic loader as ldd does. It prints "NAME => not found" for each missing library.
std::vector<std::string> list_missing_libraries(BackendKind kind, const WorkerOptions& options) {
  ProcessCommand command{.arguments = {get_worker_path(kind)}, .environment = options.environment};
  command.environment["LD_TRACE_LOADED_OBJECTS"] = "1";
  std::vector<std::string> libraries;
  for (const std::string& line : split_lines(run_process(command).standard_output)) {
    const std::size_t name_end = line.find(" => not found");
    if (name_end != std::string::npos) libraries.emplace_back(trim_whitespace(line.substr(0, name_end)));
  }
  return libraries;
}

}  // namespace

std::filesystem::path get_worker_path(BackendKind kind) {
  return get_library_directory() / fmt::format("worker-{}", kind);
}

ProcessCommand make_worker_command(BackendKind kind, const WorkerOptions& options) {
  const std::filesystem::path worker = get_worker_path(kind);
  if (!std::filesystem::exists(worker)) {
    throw MissingDependencyError(fmt::format("Plumbline was built without its {} back end", kind));
  }
  ProcessCommand command{.arguments = options.wrapper_command, .environment = options.environment};
  command.arguments.insert(command.arguments.end(), {worker, "serve"});
  command.environment.emplace("OMP_NUM_THREADS", std::to_string(options.thread_count));
  // Threads that spin between calls would compete with the oracle and with other kernels for the cores.
  if (!options.is_timed) {
    command.environment.emplace("OMP_WAIT_POLICY", get_environment_variable("OMP_WAIT_POLICY", "passive"));
  }
  return command;
}

bool is_driver_library_missing(BackendKind kind, const WorkerOptions& options) {
  const std::string_view driver_library = get_backend_traits(kind).driver_library;
  if (driver_library.empty()) return false;
  const std::vector<std::string> libraries = list_missing_libraries(kind, options);
  return !libraries.empty() && std::ranges::all_of(libraries, [&](const std::string& library) {
    return library.starts_with(driver_library);
  });
}

}  // namespace plumbline::backends
