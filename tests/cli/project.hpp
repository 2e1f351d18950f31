#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "tests/fixtures/directories.hpp"
#include "tests/fixtures/program.hpp"

namespace plumbline::test {

/// A user's project in a temporary directory, with variants of kernel.c. A small n_max keeps the checks fast.
class ProjectTest : public testing::Test {
 protected:
  struct Variant {
    std::string defines;   ///< The elements of a TOML array.
    std::string contract;  ///< Additional lines of the [contract] table.
    std::string name = "mine";
    int n_max = 96;
  };

  void write_kernel(const std::string& manifest_name,
                    const Variant& variant = {.name = "mine", .n_max = 96}) const {
    std::filesystem::copy_file(get_source_path("tests/cli/kernel.c"), directory.path() / "kernel.c",
                               std::filesystem::copy_options::skip_existing);
    directory.write(manifest_name,
                    fmt::format("name = '{}'\nkind = 'plugin'\nsource = 'kernel.c'\ndefines = [{}]\n"
                                "[contract]\nprecision = 'f64'\nn_max = {}\n{}\n",
                                variant.name, variant.defines, variant.n_max, variant.contract));
  }

  /// A variant of float_kernel.c. An empty `weight` selects its default formulation.
  void write_float_kernel(const std::string& manifest_name, const std::string& weight = "",
                          const std::string& contract = "n_max = 8") const {
    directory.write(manifest_name,
                    fmt::format("name = 'mine'\nkind = 'plugin'\nsource = '{}'\ndefines = [{}]\n"
                                "[contract]\nprecision = 'f32'\n{}\n",
                                get_source_path("tests/cli/float_kernel.c").string(),
                                weight.empty() ? "" : fmt::format("'WEIGHT=({})'", weight), contract));
  }

  /// The path in the replay command that `check` printed.
  static std::string find_replay_path(const ProcessResult& result) {
    constexpr std::string_view prefix = "replay: plumbline replay ";
    const std::string& output = result.standard_output;
    const std::string rest = output.substr(output.find(prefix)).substr(prefix.size());
    return rest.substr(0, rest.find('\n'));
  }

  /// Runs `plumbline` in the project's directory.
  ProcessResult run(std::vector<std::string> arguments,
                    const std::map<std::string, std::string>& environment = {}) const {
    return run_plumbline(std::move(arguments), directory.path(), environment);
  }

  TemporaryDirectory directory;
};

MATCHER_P2(exits_with, status, text, fmt::format("exits with status {} and prints \"{}\"", status, text)) {
  *result_listener << "exit status " << arg.exit_status << "\n" << arg.standard_output << arg.standard_error;
  return arg.exit_status == status && (arg.standard_output + arg.standard_error).contains(text);
}

}  // namespace plumbline::test
