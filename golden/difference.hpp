#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace plumbline::golden {

/// The difference between two golden files, ignoring comments and checksums. Line numbers refer to the stored
/// file.
struct FileDifference {
  std::size_t value_count = 0;  ///< The number of values that differ.
  double max_absolute = 0;
  double relative_at_max = 0;  ///< The relative difference of the value that has `max_absolute`.
  std::size_t line_at_max = 0;
  bool is_within_rounding = true;  ///< Each pair of values could be certified digits of the same number.
  std::size_t structure_line = 0;  ///< The first line that differs in more than a value; 0 if there is none.
};

FileDifference compare_file_texts(std::string_view stored, std::string_view regenerated);

/// For example, "3 values differ, by up to 1e-20 (1e-21 of the value) at line 40".
std::string format_difference(const FileDifference& difference);

}  // namespace plumbline::golden
