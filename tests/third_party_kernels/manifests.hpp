#pragma once

#include <filesystem>
#include <optional>
#include <string>

// The third-party OpenCL and GLSL kernels. Their manifests declare their restrictions and the missing
// barriers are inserted, so that all pass `plumbline check`.
namespace plumbline::test {

enum class ThirdPartyDeviceKernel { opencl_v4v2, glsl_direct, glsl_shared };

/// The manifest and source code of a device kernel. The manifest must name its source file "source.txt".
struct KernelText {
  std::string manifest;
  std::string source;

  /// Writes both files to `directory` and returns the manifest's path.
  std::filesystem::path write_files(const std::filesystem::path& directory) const;
};

/// Returns nullopt if the source file is not in ../shared.
std::optional<KernelText> load_third_party_kernel(ThirdPartyDeviceKernel kernel_id);

}  // namespace plumbline::test
