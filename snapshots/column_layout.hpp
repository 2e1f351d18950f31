#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "snapshots/read_request.hpp"

// Maps the columns of a text table or an array to quantities.
namespace plumbline::snapshots {

inline constexpr std::size_t max_column_count = 4096;

/// The quantity of each column.
using ColumnLayout = std::vector<Quantity>;

/// Returns the quantity that `name` denotes, ignoring case, punctuation and units in brackets. Returns
/// Quantity::ignored for an unknown name.
Quantity parse_column_name(std::string_view name);

/// Throws InputError if a required column is missing, a vector is incomplete or a quantity has two columns.
ColumnLayout make_named_layout(std::span<const std::string> column_names, const ReadRequest& request);

/// The layout of columns that the file does not name. Throws InputError unless the request names them, or
/// they are the three acceleration components of a results file.
ColumnLayout make_unnamed_layout(std::size_t column_count, const ReadRequest& request);

}  // namespace plumbline::snapshots
