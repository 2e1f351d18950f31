#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "snapshots/binary_records.hpp"

namespace plumbline::snapshots {

/// The description of a NumPy array. Each component of a structured array's field is a separate column.
struct NpyHeader {
  std::vector<std::string> column_names;  ///< Empty for an unstructured array.
  /// The type of each column. An unstructured array has one element, which applies to all columns.
  std::vector<NumberType> column_types;
  std::vector<std::size_t> shape;
  bool is_fortran_order = false;
};

/// Parses the magic string, version and dictionary of a .npy file of version 1 to 3, and removes them from
/// `bytes`. Throws InputError.
NpyHeader consume_npy_header(std::string_view& bytes);

}  // namespace plumbline::snapshots
