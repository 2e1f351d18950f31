#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/kernel.hpp"

namespace plumbline::workflows {

/// Identifies an entry: a kernel's errors also depend on the device class and on --thorough.
struct BaselineKey {
  std::string name;
  DeviceClass device_class = DeviceClass::cpu;
  bool thorough = false;

  /// For example "device class gpu with --thorough".
  std::string format_configuration() const;

  friend bool operator==(const BaselineKey&, const BaselineKey&) = default;
};

struct BaselineEntry {
  BaselineKey key;
  Contract contract;
  std::vector<std::string> checks;       ///< The names of the checks that passed.
  std::map<std::string, double> errors;  ///< Keyed by "check/measurement".
  /// What limited the pass, for the reader of the file.
  std::vector<std::string> limits;
  /// The test cases that exceeded the device's capacity. Optional in the file.
  std::optional<std::uint64_t> excluded_case_count;
};

/// Retains the source text, so that recording one entry preserves the other entries and all comments.
class BaselineFile {
 public:
  /// An empty baseline.
  BaselineFile();

  /// These throw InputError. `file` is used in error messages.
  static BaselineFile parse(std::string_view text, const std::filesystem::path& file);
  static BaselineFile read(const std::filesystem::path& file);

  /// Returns null if there is no entry for `key`.
  const BaselineEntry* find(const BaselineKey& key) const;

  /// Replaces the entry of the same key, or adds one.
  void record_entry(const BaselineEntry& entry);

  std::string format_text() const;

 private:
  struct Section {
    BaselineEntry entry;
    std::string text;
  };

  std::string preamble_;
  std::vector<Section> sections_;
};

}  // namespace plumbline::workflows
