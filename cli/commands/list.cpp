#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "backends/worker/client.hpp"
#include "cli/arguments/output.hpp"
#include "support/text.hpp"

namespace plumbline::cli {
namespace {

namespace fs = std::filesystem;
using backends::BackendKind;

std::string format_devices(BackendKind kind) {
  try {
    std::string text;
    for (const backends::Device& device : backends::list_devices(kind)) {
      text += fmt::format("  {:<7} {:<10} {}{}\n", kind, device.device_class, device.name,
                          device.driver.empty() ? "" : " (" + device.driver + ")");
    }
    return text;
  } catch (const std::runtime_error& error) {
    return fmt::format("  {:<7} {:<10} {}\n", kind, "none", get_first_line(error.what()));
  }
}

void print_kernels_and_devices() {
  // Starting a driver is mostly I/O, so all back ends are queried concurrently.
  std::vector<std::future<std::string>> device_lists;
  for (const BackendKind kind : backends::list_backend_kinds()) {
    device_lists.push_back(std::async(std::launch::async, format_devices, kind));
  }
  print_text("Kernels\n");
  for (const backends::Manifest& manifest : backends::list_bundled_manifests()) {
    print_text(fmt::format("  {:<16} {:<7} {}  {}\n", manifest.name, manifest.kind,
                           manifest.contract.precision, manifest.description));
  }
  print_text("Devices\n");
  for (std::future<std::string>& device_list : device_lists) print_text(device_list.get());
}

/// Prints "BACKEND gpu|cpu PATH" for each kernel.toml below `directory`, for CTest's test discovery.
void print_manifests(const fs::path& directory) {
  std::vector<fs::path> paths(fs::recursive_directory_iterator(directory), {});
  std::ranges::sort(paths);
  for (const fs::path& path : paths) {
    if (path.filename() != "kernel.toml") continue;
    const BackendKind kind = backends::select_backend(backends::read_manifest(path));
    const bool can_run_on_gpu = backends::get_backend_traits(kind).supports_gpu;
    print_text(fmt::format("{} {} {}\n", kind, can_run_on_gpu ? "gpu" : "cpu",
                           path.parent_path().lexically_relative(directory).string()));
  }
}

class ListCommand : public Command {
 public:
  std::vector<Argument> list_arguments() override {
    return {{"--manifests", &manifest_directory_,
             "Instead list each directory below this one that has a kernel.toml, after its back end and gpu "
             "or cpu"}};
  }

  ExitStatus run() override {
    manifest_directory_ ? print_manifests(*manifest_directory_) : print_kernels_and_devices();
    return ExitStatus::success;
  }

 private:
  std::optional<std::string> manifest_directory_;
};

const bool registered = register_command({"list",
                                          "Show the bundled kernels and this machine's devices",
                                          {"plumbline list", "plumbline list --manifests my-kernels"},
                                          std::make_unique<ListCommand>()});

}  // namespace
}  // namespace plumbline::cli
