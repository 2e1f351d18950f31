#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "backends/device/buffer_config.hpp"
#include "backends/device/pass_config.hpp"
#include "backends/manifest/manifest.hpp"

// The manifest keys that are specific to device kernels; see docs/manifest.md.
namespace plumbline::backends::device {

constexpr std::size_t max_pass_count = 256;

/// The contents of the records after the last body.
enum class PaddingMode { zero, far, nan };
constexpr auto list_enum_names(PaddingMode) { return std::array{"zero", "far", "nan"}; }

/// The field from which a result is read.
struct ResultField {
  std::size_t buffer_index = 0;
  std::size_t field_index = 0;
};

struct DeviceKernelConfig {
  Contract contract;
  std::vector<std::filesystem::path> include_directories;
  std::vector<std::string> compiler_flags;
  std::vector<std::pair<std::string, TextTemplate>> replacements;
  Expression padding_multiple;  ///< The manifest's `pad`.
  PaddingMode padding_mode = PaddingMode::zero;
  std::size_t sanitizer_body_count = 0;
  std::vector<BufferConfig> buffers;
  std::vector<PassConfig> passes;
  VariableMap<std::optional<ResultField>> result_fields;

  bool has_stage(Stage stage) const;

  /// Whether each step writes positions and velocities where the next step reads them, without the host.
  bool keeps_state_on_device() const;
};

/// Throws InputError, also for an unknown key.
DeviceKernelConfig read_kernel_config(const Manifest& manifest);

}  // namespace plumbline::backends::device
