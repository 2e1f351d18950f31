#pragma once

#include <string>
#include <vector>

#include "backends/manifest/manifest.hpp"

namespace plumbline::workflows {

/// Throws InputError if a report cannot be written, or would replace a file of a kernel, one of `input_paths`
/// or another report. It also rejects a report that ends in .toml: that is usually a manifest after an option
/// whose value was omitted. Empty paths are ignored.
void validate_report_paths(const std::vector<std::string>& report_paths,
                           const std::vector<backends::Manifest>& manifests,
                           const std::vector<std::string>& input_paths = {});

}  // namespace plumbline::workflows
