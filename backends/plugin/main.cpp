#include <malloc.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <cstdlib>

#include "backends/plugin/build.hpp"
#include "backends/plugin/inspection.hpp"
#include "backends/plugin/plugin.hpp"
#include "backends/plugin/threading.hpp"
#include "backends/worker/server.hpp"
#include "support/system_info.hpp"

// These definitions replace the C library's for the kernel too. A sanitizer's runtime may call them before it
// is initialized, so they must not be instrumented.
extern "C" {

/// AddressSanitizer's version rejects a size that is not a multiple of the alignment, which C17 allows.
[[gnu::no_sanitize("address", "thread", "undefined")]] void* aligned_alloc(std::size_t alignment,
                                                                           std::size_t size) noexcept {
  return memalign(alignment, size);
}

[[gnu::no_sanitize("address", "thread", "undefined")]] long sysconf(int name) noexcept {
  const char* processor_count =
      name == _SC_NPROCESSORS_ONLN ? std::getenv(plumbline::backends::processor_count_variable) : nullptr;
  return processor_count != nullptr ? std::strtol(processor_count, nullptr, 10) : __sysconf(name);
}

/// std::thread::hardware_concurrency calls this function.
int get_nprocs() noexcept { return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)); }

}  // extern "C"

int main(int argc, char** argv) {
  using namespace plumbline::backends;
  const auto open_plugin = [](const Manifest& manifest, const WorkerSession& /*session*/) {
    const std::filesystem::path library = build_plugin(manifest);
    return add_inspection_tools(load_plugin(library, manifest), manifest, library);
  };
  const auto list_cpu_devices = [] { return std::vector<Device>{{.name = plumbline::get_cpu_name()}}; };
  return run_worker(argc, argv, Backend{open_plugin, list_cpu_devices, build_plugin});
}
