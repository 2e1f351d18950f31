#include "backends/plugin/thread_sanitizer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/plugin/chunk_interleaving.hpp"
#include "backends/toolchain/build_cache.hpp"
#include "backends/toolchain/job_inputs.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/system_info.hpp"
#include "support/text.hpp"

namespace plumbline::backends {
namespace {

namespace fs = std::filesystem;

/// The longest history preserves the stack trace of the earlier access.
constexpr std::string_view runtime_options =
    "halt_on_error=1:history_size=7:detect_deadlocks=0:report_mutex_bugs=0:report_destroy_locked=0:"
    "report_thread_leaks=0:report_signal_unsafe=0:atexit_sleep_ms=0";

/// The internal locks of these libraries must not order the kernel's accesses. The usual option,
/// ignore_noninstrumented_modules, would also hide the kernel's own calls of memcpy and memset.
constexpr std::string_view openmp_suppressions = "called_from_lib:libomp.so\ncalled_from_lib:libarcher.so\n";

/// The directory that contains LLVM's OpenMP runtime and Archer. Of Debian's, the newest is preferred.
fs::path find_archer_directory() {
  std::vector<fs::path> directories;
  std::error_code ignored;
  for (const fs::path& directory : fs::directory_iterator("/usr/lib", ignored)) {
    if (directory.filename().string().starts_with("llvm-")) directories.push_back(directory / "lib");
  }
  std::ranges::sort(directories, std::greater());
  directories.insert_range(directories.begin(),
                           split_text(get_environment_variable("LIBRARY_PATH", ""), ':'));
  directories.insert(directories.end(), {"/usr/local/lib", "/usr/lib64", "/usr/lib"});
  for (const fs::path& directory : directories) {
    if (fs::exists(directory / "libarcher.so", ignored) && fs::exists(directory / "libomp.so", ignored)) {
      return fs::absolute(directory);
    }
  }
  throw SanitizerLimitError("LLVM's libomp.so and libarcher.so are not installed (Debian: libomp-dev)");
}

/// "write" for the headings "Write of size 8 ..." and "Previous write of size 8 ...".
std::string describe_access(const StackTrace& trace) {
  return fmt::format("a {} at {}", to_lower_case(trace.heading).contains("write") ? "write" : "read",
                     trace.find_location());
}

class ThreadSanitizer final : public Sanitizer {
 public:
  ThreadSanitizer(const Manifest& manifest, Threading threading)
      : Sanitizer("ThreadSanitizer", manifest), uses_openmp_(threading == Threading::openmp) {}

 private:
  void configure_setup(Setup& setup) override {
#ifdef __SANITIZE_ADDRESS__
    throw SanitizerLimitError("Plumbline itself was built with AddressSanitizer");
#endif
    setup.preloaded_libraries = {find_runtime(setup.job, "tsan")};
    // GCC expands the built-in versions without instrumentation.
    setup.job.options.insert(setup.job.options.end(), {"-fsanitize=thread", "-fno-builtin-memcpy",
                                                       "-fno-builtin-memmove", "-fno-builtin-memset"});
    setup.options.environment["TSAN_OPTIONS"] =
        fmt::format("{}:{}", sanitizer_format_options, runtime_options);
    if (uses_openmp_) configure_openmp(setup);
    links_threaded_binary_ = std::ranges::any_of(find_linked_files(setup.job), [](const fs::path& binary) {
      return detect_threading(binary) == Threading::native;
    });
  }

  static void configure_openmp(Setup& setup) {
    const fs::path directory = find_archer_directory();
    setup.preloaded_libraries.push_back(directory / "libomp.so");
    // Without libgomp, a kernel that needs a function that libomp lacks does not load. It would otherwise mix
    // the two runtimes.
    setup.job.omits_options_from_link = true;
    for (const char* argument : {"-fopenmp", "-lgomp", "gomp"}) {
      std::erase(setup.job.sources.flags, argument);
      std::erase(setup.job.sources.libraries, argument);
    }
    add_chunk_interleaving(setup.job);
    const fs::path suppressions = open_user_cache().get_directory() / "openmp.supp";
    write_file(suppressions, openmp_suppressions);
    auto& environment = setup.options.environment;
    environment["TSAN_OPTIONS"] += fmt::format(":suppressions=\"{}\"", suppressions.string());
    environment.insert({{"OMP_TOOL", "enabled"},
                        {"OMP_TOOL_LIBRARIES", directory / "libarcher.so"},
                        {"ARCHER_OPTIONS", "verbose=1"},
                        {"KMP_AFFINITY", "disabled"}});
  }

  void check_output(const SanitizerReport& report) override {
    is_archer_active_ = is_archer_active_ || report.find_line("Archer detected OpenMP application with TSan");
    if (!report.find_line("WARNING: ThreadSanitizer: data race")) return;
    require_observable_synchronization(report);
    std::vector<std::string> accesses;
    for (const StackTrace& trace : report.get_stack_traces()) {
      if (trace.heading.contains(" of size ") && !trace.heading.starts_with("Location")) {
        accesses.push_back(describe_access(trace));
      }
    }
    accesses.resize(2, "an access at an unknown line");
    // Either access may have come first.
    std::ranges::sort(accesses, std::greater());
    throw KernelFault(KernelFault::Kind::race,
                      fmt::format("ThreadSanitizer found a data race between {} and {} in another thread",
                                  accesses[0], accesses[1]));
  }

  /// A reported race may be false if the threads synchronize in a way that ThreadSanitizer does not model.
  void require_observable_synchronization(const SanitizerReport& report) const {
    if (contains_symbol(get_instrumented_library(), {"__tsan_atomic_thread_fence"})) {
      throw SanitizerLimitError("it does not support the kernel's memory fences");
    }
    if (links_threaded_binary_)
      throw SanitizerLimitError("the kernel links threaded code without its source");
    for (const StackTrace& trace : report.get_stack_traces()) {
      if (trace.frames.size() < 2) continue;
      // The first frame is malloc or pthread_create.
      const std::string creator = trace.frames[1].binary.filename();
      if (trace.heading.starts_with("Location is heap block") && creator.starts_with("libomp")) {
        throw SanitizerLimitError("it cannot observe that libomp reuses the memory of finished tasks");
      }
      if (!trace.heading.starts_with("Thread T")) continue;
      const bool is_observable = creator == get_instrumented_library().filename() ||
                                 creator.starts_with("libstdc++") ||
                                 (creator.starts_with("libomp") && is_archer_active_);
      if (!is_observable) {
        throw SanitizerLimitError(fmt::format("it cannot observe the synchronization in {}", creator));
      }
    }
  }

  bool uses_openmp_;
  bool links_threaded_binary_ = false;
  bool is_archer_active_ = false;
};

}  // namespace

std::unique_ptr<Sanitizer> make_thread_sanitizer(const Manifest& manifest, Threading threading) {
  return std::make_unique<ThreadSanitizer>(manifest, threading);
}

}  // namespace plumbline::backends
