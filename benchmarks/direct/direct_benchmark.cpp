// Times each bundled GPU direct sum and the corresponding third-party kernel in one run of `plumbline bench`.
//
//   direct_benchmark OUTPUT_DIRECTORY [options of plumbline bench]
//
// The third-party sources and their manifests remain in OUTPUT_DIRECTORY, so they can be copied to a machine
// with a GPU.
#include <filesystem>
#include <iostream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tests/fixtures/program.hpp"
#include "tests/fixtures/skip_reasons.hpp"
#include "tests/third_party_kernels/cuda.hpp"
#include "tests/third_party_kernels/manifests.hpp"

int main(int argc, char** argv) {
  using namespace plumbline::test;
  if (argc < 2) {
    std::cerr << "usage: direct_benchmark OUTPUT_DIRECTORY [options of plumbline bench]\n";
    return 2;
  }
  const std::filesystem::path output_directory = std::filesystem::absolute(argv[1]);
  const std::pair<std::string, std::optional<KernelText>> kernel_pairs[] = {
      {"cuda-tiled-f64", load_third_party_kernel(ThirdPartyCudaKernel::tiled_double)},
      {"cuda-warp-mixed", load_third_party_kernel(ThirdPartyCudaKernel::warp_mixed)},
      {"opencl-v4v2", load_third_party_kernel(ThirdPartyDeviceKernel::opencl_v4v2)},
      {"glsl-direct", load_third_party_kernel(ThirdPartyDeviceKernel::glsl_direct)},
      {"glsl-sm", load_third_party_kernel(ThirdPartyDeviceKernel::glsl_shared)}};

  std::vector<std::string> arguments{"bench"};
  for (const auto& [bundled_name, third_party_kernel] : kernel_pairs) {
    if (!third_party_kernel) {
      std::cout << "skipped: " << requires_shared_directory << '\n';
      return 77;
    }
    arguments.push_back(bundled_name);
    arguments.push_back(third_party_kernel->write_files(output_directory / bundled_name));
  }
  arguments.insert(arguments.end(), argv + 2, argv + argc);
  const plumbline::ProcessResult result = run_plumbline(arguments);
  std::cout << result.standard_output;
  std::cerr << result.standard_error;
  return result.exit_status;
}
