#include "backends/cuda/build.hpp"

#include <fmt/core.h>

#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/source/lexer.hpp"

namespace plumbline::backends::cuda {

void build_all_variants(const BuildConfig& config) {
  if constexpr (is_simulator_supported) {
    build_for_simulator(config, RaceDetection::disabled);
    build_for_simulator(config, RaceDetection::enabled);
  }
  try {
    build_for_prebuilt_architectures(config);
  } catch (const MissingDependencyError& error) {
    fmt::print("Not prebuilt for GPUs: {}\n", error.what());
  }
}

std::filesystem::path get_cuda_data_directory() { return get_data_directory() / "cuda"; }

std::map<std::string, std::string> read_bridge_headers() {
  std::map<std::string, std::string> headers;
  for (const auto& header : std::filesystem::directory_iterator(get_cuda_data_directory() / "bridge")) {
    headers[header.path().filename()] = read_source(header);
  }
  return headers;
}

}  // namespace plumbline::backends::cuda
