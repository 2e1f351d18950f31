#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>

#include "backends/worker/client.hpp"

// How a compiled plugin uses threads, and how a worker sets their number.
namespace plumbline::backends {

enum class Threading {
  none,
  native,  ///< POSIX, C11 or C++ threads.
  openmp,  ///< Possibly with native threads too.
};

/// Whether a library, archive or object file contains one of the symbol names.
bool contains_symbol(const std::filesystem::path& binary, std::initializer_list<std::string_view> names);

/// Considers only threads that the binary itself starts.
Threading detect_threading(const std::filesystem::path& binary);

/// In a plugin's worker, this environment variable overrides the number of online processors.
inline constexpr const char* processor_count_variable = "PLUMBLINE_PROCESSOR_COUNT";

/// Makes `thread_count` the default of OpenMP and the result of std::thread::hardware_concurrency.
void set_thread_count(WorkerOptions& options, std::size_t thread_count);

}  // namespace plumbline::backends
