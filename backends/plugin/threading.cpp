#include "backends/plugin/threading.hpp"

#include <algorithm>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace plumbline::backends {

bool contains_symbol(const std::filesystem::path& binary, std::initializer_list<std::string_view> names) {
  constexpr std::uintmax_t max_binary_bytes = std::uintmax_t{256} << 20U;
  try {
    const std::string content = read_file(binary, max_binary_bytes);
    return std::ranges::any_of(names, [&](std::string_view name) { return content.contains(name); });
  } catch (const InputError&) {
    return false;
  }
}

Threading detect_threading(const std::filesystem::path& binary) {
  if (contains_symbol(binary, {"GOMP_", "__kmpc_"})) return Threading::openmp;
  const bool starts_threads = contains_symbol(binary, {"pthread_create", "thrd_create", "_M_start_thread"});
  return starts_threads ? Threading::native : Threading::none;
}

void set_thread_count(WorkerOptions& options, std::size_t thread_count) {
  options.thread_count = thread_count;
  options.environment["OMP_DYNAMIC"] = "false";
  options.environment[processor_count_variable] = std::to_string(thread_count);
}

}  // namespace plumbline::backends
