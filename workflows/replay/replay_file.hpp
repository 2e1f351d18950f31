#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "properties/results/check_result.hpp"

namespace plumbline::workflows {

/// A failing test case with its exact input, and the settings of the run that found it.
struct Replay {
  std::string kernel_name;
  std::filesystem::path manifest_path;  ///< Absolute; empty for a bundled kernel.
  std::string source_hash;
  std::string device;
  Contract contract;
  std::uint64_t seed = 0;
  bool thorough = false;
  std::vector<std::filesystem::path> golden_directories;
  std::string check_name;
  std::string cause;
  properties::TestCase test_case;
  std::optional<Problem> snapshot;       ///< For a test case that reruns a check on the user's snapshot.
  std::optional<double> max_pair_count;  ///< Determines which bodies of a large system are compared.
};

/// Paths are stored relative to `path`, so that a project can be moved together with its replay files. The
/// manifest's path is also stored as an absolute one, so that the file can be moved alone.
std::string format_replay(const Replay& replay, const std::filesystem::path& path);

/// The file name is the kernel's name and a hash of the content, so a failure never replaces another one.
std::filesystem::path choose_replay_path(const Replay& replay, const std::filesystem::path& directory);

/// Throws InputError if `path` exists and is not a replay file, or if the test case exceeds the size limit of
/// the format. Throws SystemError if the file cannot be written.
void write_replay(const Replay& replay, const std::filesystem::path& path);

/// These throw InputError.
Replay parse_replay(std::string_view text, const std::filesystem::path& path);
Replay read_replay(const std::filesystem::path& path);

/// Replaces every character except letters, digits and '-' by '_'. A name that changes gets a hash suffix, so
/// distinct names give distinct stems.
std::string make_safe_file_stem(std::string_view kernel_name);

}  // namespace plumbline::workflows
