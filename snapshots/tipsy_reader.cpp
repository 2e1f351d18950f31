// A tipsy file is a header followed by the records of the gas, dark matter and star particles. Each record
// starts with the mass, the position and the velocity.
#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <optional>
#include <ranges>

#include "snapshots/binary_records.hpp"
#include "snapshots/format_readers.hpp"
#include "support/errors.hpp"

namespace plumbline::snapshots {
namespace {

// Byte offsets in the header.
constexpr std::size_t total_count_offset = 8;
constexpr std::size_t dimension_count_offset = 12;
constexpr std::size_t family_counts_offset = 16;
constexpr std::size_t padding_offset = 28;

/// Bonsai writes this value in the header's padding if records have an identifier instead of eps and phi.
constexpr std::uint32_t bonsai_identifier_flag = 2;

struct ParticleFamily {
  std::uint8_t gadget_type;
  std::size_t extra_float_count;  ///< The number of floats that follow the velocity in a record.
  std::size_t softening_index;    ///< The index of the softening length among the extra floats.
};
constexpr std::array<ParticleFamily, 3> families{{
    {0, 5, 2},  // Gas: rho, temp, hsmooth, metals, phi
    {1, 2, 0},  // Dark matter: eps, phi
    {4, 4, 2},  // Stars: metals, tform, eps, phi
}};
using FamilyCounts = std::array<std::size_t, families.size()>;

/// Sizes in bytes that vary between writers. The header does not record them, so they are inferred from the
/// file size.
struct Dialect {
  std::size_t header_size;
  std::size_t position_component_size;
  std::size_t velocity_component_size;

  std::size_t compute_record_size(const ParticleFamily& family) const {
    return 4 + 3 * position_component_size + 3 * velocity_component_size + 4 * family.extra_float_count;
  }

  std::size_t compute_file_size(const FamilyCounts& counts) const {
    std::size_t size = header_size;
    for (const auto [family, count] : std::views::zip(families, counts))
      size += count * compute_record_size(family);
    return size;
  }
};
constexpr std::array<Dialect, 6> dialects{
    {{32, 4, 4}, {28, 4, 4}, {32, 8, 4}, {28, 8, 4}, {32, 8, 8}, {28, 8, 8}}};

std::size_t sum_counts(const FamilyCounts& counts) {
  return std::ranges::fold_left(counts, 0UZ, std::plus());
}

std::optional<std::endian> detect_byte_order(std::string_view bytes) {
  if (bytes.size() < family_counts_offset) return std::nullopt;
  for (const std::endian byte_order : {std::endian::little, std::endian::big}) {
    if (load_value<std::uint32_t>(bytes, dimension_count_offset, byte_order) == 3) return byte_order;
  }
  return std::nullopt;
}

FamilyCounts read_family_counts(std::string_view bytes, std::endian byte_order) {
  if (bytes.size() < padding_offset + 4) {
    throw InputError(fmt::format("truncated tipsy header: the file has {} bytes; expected at least {}",
                                 bytes.size(), padding_offset + 4));
  }
  FamilyCounts counts{};
  for (std::size_t index = 0; index < counts.size(); ++index) {
    counts[index] = load_value<std::uint32_t>(bytes, family_counts_offset + 4 * index, byte_order);
  }
  const std::size_t total_count = load_value<std::uint32_t>(bytes, total_count_offset, byte_order);
  if (total_count != sum_counts(counts)) {
    throw InputError(fmt::format(
        "inconsistent tipsy header: {} gas, {} dark matter and {} star particles do not sum to {}", counts[0],
        counts[1], counts[2], total_count));
  }
  return counts;
}

Dialect detect_dialect(std::string_view bytes, std::endian byte_order, const FamilyCounts& counts) {
  // A padded file truncated by four bytes has the size of an unpadded one. In an unpadded file the bytes at
  // padding_offset are the first mass, so they must be a positive float.
  const auto first_mass = load_value<float>(bytes, padding_offset, byte_order);
  const bool may_be_unpadded = std::isnormal(first_mass) && first_mass > 0;
  for (const Dialect& dialect : dialects) {
    const bool is_padded = dialect.header_size > padding_offset;
    if (dialect.compute_file_size(counts) == bytes.size() && (is_padded || may_be_unpadded)) return dialect;
  }
  const std::size_t expected_size = dialects.front().compute_file_size(counts);
  throw InputError(fmt::format("{} tipsy file: it has {} bytes; expected {} for the header's {} bodies",
                               bytes.size() < expected_size ? "truncated" : "inconsistent", bytes.size(),
                               expected_size, sum_counts(counts)));
}

}  // namespace

bool is_tipsy(std::string_view bytes) { return detect_byte_order(bytes).has_value(); }

Snapshot read_tipsy(const InputBuffer& input, const ReadRequest& request) {
  const std::string_view bytes = input.get_bytes();
  const std::endian byte_order = *detect_byte_order(bytes);
  const FamilyCounts counts = read_family_counts(bytes, byte_order);
  const Dialect dialect = detect_dialect(bytes, byte_order, counts);
  const bool has_softening =
      dialect.header_size == padding_offset ||
      load_value<std::uint32_t>(bytes, padding_offset, byte_order) != bonsai_identifier_flag;
  const auto make_float_type = [&](std::size_t size) { return NumberType{'f', size, byte_order}; };

  SnapshotBuilder builder(sum_counts(counts), request);
  std::size_t file_offset = dialect.header_size;
  std::size_t first_body_index = 0;
  for (const auto [family, body_count] : std::views::zip(families, counts)) {
    RecordArray records{.stride = dialect.compute_record_size(family)};
    records.bytes = bytes.substr(file_offset, body_count * records.stride);
    std::size_t offset = records.append_fields({Quantity::mass, make_float_type(4)});
    offset =
        records.append_fields({Quantity::x, make_float_type(dialect.position_component_size), offset}, 3);
    offset =
        records.append_fields({Quantity::vx, make_float_type(dialect.velocity_component_size), offset}, 3);
    if (has_softening) {
      records.append_fields({Quantity::softening, make_float_type(4), offset + 4 * family.softening_index});
    }
    store_records(input, records, first_body_index, builder);
    builder.fill_range(first_body_index, body_count, Quantity::type, family.gadget_type);
    file_offset += records.bytes.size();
    first_body_index += body_count;
  }
  return builder.finish_snapshot(byte_order == std::endian::big ? "tipsy (big-endian)"
                                                                : "tipsy (little-endian)");
}

}  // namespace plumbline::snapshots
