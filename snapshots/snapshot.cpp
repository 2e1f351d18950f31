#include "snapshots/snapshot.hpp"

#include <fmt/core.h>

#include <cmath>

#include "snapshots/format_readers.hpp"
#include "snapshots/number_notation.hpp"
#include "support/errors.hpp"
#include "support/text_decoding.hpp"

namespace plumbline {
namespace {

using namespace snapshots;

/// A file is treated as text if this many leading bytes contain no NUL.
constexpr std::size_t text_detection_bytes = 4096;

/// Throws a specific InputError for archives and pointer files that are often passed by mistake.
void reject_container_formats(std::string_view bytes) {
  if (bytes.starts_with("\x1F\x8B"))
    throw InputError("the file is compressed with gzip; decompress it first");
  if (bytes.starts_with("PK\x03\x04")) {
    throw InputError("the file is a zip archive, such as .npz or .xlsx; save it as .npy or CSV");
  }
  if (bytes.starts_with("version https://git-lfs")) {
    throw InputError("the file is a Git LFS pointer; fetch its content with git lfs pull");
  }
}

Snapshot read_detected_format(const InputBuffer& input, const ReadRequest& request) {
  const std::string_view bytes = input.get_bytes();
  if (bytes.empty()) throw InputError("the file is empty");
  if (is_npy(bytes)) return read_npy(input, request);
  if (is_hdf5(bytes)) return read_gadget_hdf5(input, request);
  // GADGET is tested before tipsy: its count of type 2 bodies is at the offset of tipsy's dimension count.
  if (is_gadget_binary(bytes)) return read_gadget_binary(input, request);
  if (is_tipsy(bytes)) return read_tipsy(input, request);
  reject_container_formats(bytes);
  const std::string_view text = decode_text(bytes, "the file");
  if (bytes.substr(0, text_detection_bytes).contains('\0')) {
    throw InputError("unknown snapshot format; expected a text table, .npy, tipsy, GADGET or HDF5");
  }
  return read_table(input, text, request);
}

Snapshot read_snapshot_file(const std::filesystem::path& path, const ReadRequest& request) {
  try {
    return read_detected_format(InputBuffer(path), request);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace

Snapshot read_snapshot(const std::filesystem::path& path, const SnapshotOptions& options) {
  return read_snapshot_file(path, {.options = options});
}

Snapshot parse_snapshot(std::string_view bytes, const SnapshotOptions& options) {
  return read_detected_format(InputBuffer(bytes), {.options = options});
}

Field read_results(const std::filesystem::path& path, const std::vector<std::string>& column_names) {
  const ReadRequest request{.options = {.columns = column_names, .isolated = true}, .results_only = true};
  Field field = read_snapshot_file(path, request).stored_field;
  if (field.acceleration.empty()) {
    throw InputError(fmt::format("{}: the file contains no accelerations", path.string()));
  }
  return field;
}

std::optional<Decimal> parse_decimal(std::string_view text) {
  const std::optional<double> value = parse_real(text, DecimalSeparator::point);
  if (!value || !std::isfinite(*value)) return std::nullopt;
  return Decimal{*value, normalize_notation(text, DecimalSeparator::point)};
}

}  // namespace plumbline
