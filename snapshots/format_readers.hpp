#pragma once

#include <string_view>

#include "snapshots/input_buffer.hpp"
#include "snapshots/read_request.hpp"

// One detector and one reader per format. A detector also accepts a corrupt file of its format, so that the
// reader can report the specific error. Messages omit the path, which the caller prepends.
namespace plumbline::snapshots {

/// `text` is the decoded content of `input`, and points into it.
Snapshot read_table(const InputBuffer& input, std::string_view text, const ReadRequest& request);

bool is_npy(std::string_view bytes);
Snapshot read_npy(const InputBuffer& input, const ReadRequest& request);

bool is_tipsy(std::string_view bytes);
Snapshot read_tipsy(const InputBuffer& input, const ReadRequest& request);

bool is_gadget_binary(std::string_view bytes);
Snapshot read_gadget_binary(const InputBuffer& input, const ReadRequest& request);

bool is_hdf5(std::string_view bytes);
Snapshot read_gadget_hdf5(const InputBuffer& input, const ReadRequest& request);

}  // namespace plumbline::snapshots
