#include "backends/plugin/sanitizer.hpp"

#include <fmt/core.h>
#include <sys/personality.h>
#include <sys/utsname.h>

#include "backends/plugin/build.hpp"
#include "backends/plugin/threading.hpp"
#include "backends/toolchain/compile.hpp"
#include "backends/toolchain/compiler_driver.hpp"
#include "backends/toolchain/job_inputs.hpp"
#include "backends/worker/kernel_decorator.hpp"
#include "backends/worker/server.hpp"
#include "support/errors.hpp"
#include "support/subprocess.hpp"
#include "support/system_info.hpp"
#include "support/text.hpp"

namespace plumbline::backends {
namespace {

namespace fs = std::filesystem;

constexpr double sanitizer_slowdown = 20;
constexpr std::size_t sanitizer_thread_count = 3;

/// Disables address space randomization for the processes that this thread starts, if the system allows it.
/// With 32 random bits, older runtimes find their shadow memory occupied.
class FixedAddressSpaceScope {
 public:
  FixedAddressSpaceScope() { personality(previous_persona_ | ADDR_NO_RANDOMIZE); }
  ~FixedAddressSpaceScope() { personality(previous_persona_); }
  FixedAddressSpaceScope(const FixedAddressSpaceScope&) = delete;
  FixedAddressSpaceScope& operator=(const FixedAddressSpaceScope&) = delete;

 private:
  static constexpr unsigned query_persona = 0xffffffff;
  unsigned previous_persona_ = personality(query_persona);
};

fs::path compile_instrumented_library(CompileJob job) {
  // These follow the user's flags to override them. Instrumented code compiles much faster with -O1,
  // link-time optimization would defer the instrumentation, and the instrumentation causes new warnings.
  job.sources.flags.insert(job.sources.flags.end(), {"-O1", "-g1", "-fno-lto", "-w"});
  std::erase(job.sources.flags, "-s");
  try {
    return compile_library(job);
  } catch (const InputError&) {
    throw SanitizerLimitError("the kernel does not compile with it");
  }
}

}  // namespace

std::expected<void, std::string> Sanitizer::check_problem(const Problem& problem, double dt) {
  if (omission_reason_) return std::unexpected(*omission_reason_);
  const WatchdogPause pause;
  try {
    if (!worker_) start_worker();
    run_problem(problem, dt);
    return {};
  } catch (const KernelFault&) {
    worker_.reset();
    throw;
  } catch (const std::runtime_error& error) {
    worker_.reset();
    return std::unexpected(omission_reason_.emplace(get_first_line(error.what())));
  }
}

fs::path Sanitizer::find_runtime(const CompileJob& job, const std::string& name) {
  utsname system{};
  uname(&system);
  // Clang's names come first, because Clang also finds GCC's runtime.
  for (const std::string& file_name :
       {fmt::format("libclang_rt.{}.so", name), fmt::format("libclang_rt.{}-{}.so", name, system.machine),
        fmt::format("lib{}.so", name)}) {
    if (const std::optional<fs::path> runtime = find_compiler_library(job.compiler, file_name))
      return *runtime;
  }
  throw SanitizerLimitError(
      fmt::format("the compiler '{}' or its lib{}.so is not installed", job.compiler, name));
}

void Sanitizer::start_worker() {
  if (manifest_.library) throw SanitizerLimitError("the manifest has a library instead of sources");
  Setup setup{.job = make_plugin_job(manifest_), .options = {.pair_timeout_factor = sanitizer_slowdown}};
  set_thread_count(setup.options, sanitizer_thread_count);
  configure_setup(setup);
  instrumented_library_ = compile_instrumented_library(setup.job);
  source_files_ = scan_source_files(setup.job);

  std::string& preload_list = setup.options.environment["LD_PRELOAD"];
  for (const fs::path& library : setup.preloaded_libraries) preload_list += library.string() + ":";
  preload_list += get_environment_variable("LD_PRELOAD", "");
  Manifest instrumented_manifest = manifest_;
  instrumented_manifest.library = instrumented_library_;
  try {
    const FixedAddressSpaceScope scope;
    worker_ = open_kernel(instrumented_manifest, setup.options);
  } catch (const std::runtime_error&) {
    throw SanitizerLimitError("the kernel does not start under it");
  }
}

void Sanitizer::run_problem(const Problem& problem, double dt) {
  std::optional<std::string> call_error;
  try {
    call_entry_points(*worker_, problem, dt);
  } catch (const std::runtime_error& error) {
    call_error = error.what();
  }
  check_output(SanitizerReport(worker_->take_output(), source_files_));
  if (call_error) throw SanitizerLimitError(*call_error);
}

}  // namespace plumbline::backends
