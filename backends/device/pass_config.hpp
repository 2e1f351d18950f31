#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "backends/device/buffer_config.hpp"

// The [[pass]] tables of a manifest; see docs/manifest.md.
namespace plumbline::backends::device {

/// One item of `args` or one entry of [parameters].
struct ArgumentConfig {
  enum class Kind {
    buffer,
    numbers,         ///< A scalar or a vector.
    local_memory,    ///< `local(BYTES)`.
    null,            ///< `_`.
    pointer_struct,  ///< A list in which at least one item is not a number.
  };

  Kind kind = Kind::null;
  std::size_t buffer_index = 0;
  std::vector<Expression> expressions;  ///< The numbers, or the size in bytes of local memory.
  std::vector<ArgumentConfig> members;  ///< The items of a list.
  std::string text;
  std::string location;
};

enum class Stage { forces, start, step };
constexpr auto list_enum_names(Stage) { return std::array{"forces", "start", "step"}; }

struct PassConfig {
  std::string location;
  std::vector<std::filesystem::path> sources;
  std::map<std::string, TextTemplate> defines;
  TextTemplate entry;
  std::vector<Expression> grid_size;  ///< By dimension; in threads, unless `grid_size_counts_groups`.
  bool grid_size_counts_groups = false;
  std::vector<Expression> group_size;  ///< Empty if the manifest does not specify it.
  std::vector<ArgumentConfig> arguments;
  std::map<std::string, ArgumentConfig> parameters;
  Expression shared_bytes;
  Expression repeat_count;
  Expression condition;  ///< The manifest's `when`.
  std::vector<Stage> stages;

  bool runs_in_stage(Stage stage) const { return std::ranges::contains(stages, stage); }
};

/// Throws InputError.
PassConfig read_pass_config(const TomlTable& table, const Manifest& manifest,
                            std::span<const BufferConfig> buffers, ExpressionContext& context);

}  // namespace plumbline::backends::device
