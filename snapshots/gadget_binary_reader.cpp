// GADGET formats 1 and 2 are sequences of Fortran records, each enclosed by two copies of its length. In
// format 2, a record with a four-character label precedes each block. The header is either GADGET-2's, of 256
// bytes, or GADGET-4's shorter one.
#include <fmt/core.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <ranges>

#include "snapshots/binary_records.hpp"
#include "snapshots/format_readers.hpp"
#include "snapshots/gadget_header.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace plumbline::snapshots {
namespace {

constexpr std::size_t label_record_size = 8;
constexpr std::size_t gadget2_header_size = 256;
constexpr std::size_t max_block_count = 4096;

/// Sizes and offsets are in bytes. The part's body counts are at offset 0.
struct HeaderLayout {
  std::size_t type_count;
  std::size_t count_size;
  std::size_t total_counts_offset;
  std::size_t masses_offset;
  std::size_t redshift_offset;
  std::size_t part_count_offset;
  std::size_t box_size_offset;
};

std::optional<HeaderLayout> find_header_layout(std::size_t header_size) {
  if (header_size == gadget2_header_size) {
    return HeaderLayout{.type_count = 6,
                        .count_size = 4,
                        .total_counts_offset = 96,
                        .masses_offset = 24,
                        .redshift_offset = 80,
                        .part_count_offset = 124,
                        .box_size_offset = 128};
  }
  // The size of a GADGET-4 header depends on the number of particle types that it was compiled for.
  for (std::size_t type_count = 1; type_count <= max_type_count; ++type_count) {
    const std::size_t arrays_size = 24 * type_count;
    if (header_size != arrays_size + 48) continue;
    return HeaderLayout{.type_count = type_count,
                        .count_size = 8,
                        .total_counts_offset = 8 * type_count,
                        .masses_offset = 16 * type_count,
                        .redshift_offset = arrays_size + 8,
                        .part_count_offset = arrays_size + 24,
                        .box_size_offset = arrays_size + 16};
  }
  return std::nullopt;
}

bool has_block_labels(std::string_view bytes) { return bytes.size() >= 8 && bytes.substr(4, 4) == "HEAD"; }

std::optional<std::endian> detect_byte_order(std::string_view bytes) {
  if (bytes.size() < 8) return std::nullopt;
  for (const std::endian byte_order : {std::endian::little, std::endian::big}) {
    const std::size_t size = load_value<std::uint32_t>(bytes, 0, byte_order);
    if (has_block_labels(bytes) ? size == label_record_size : find_header_layout(size).has_value())
      return byte_order;
  }
  return std::nullopt;
}

/// A block that has `component_count` numbers for every body.
struct BlockFormat {
  std::string_view label;
  Quantity first_quantity;
  std::size_t component_count;
};
constexpr BlockFormat position_block{"POS ", Quantity::x, 3};
constexpr BlockFormat velocity_block{"VEL ", Quantity::vx, 3};
constexpr BlockFormat identifier_block{"ID  ", Quantity::ignored, 1};
constexpr BlockFormat acceleration_block{"ACCE", Quantity::ax, 3};
constexpr BlockFormat potential_block{"POT ", Quantity::potential, 1};

/// The mass block has entries only for the bodies whose type has no mass in the header.
constexpr BlockFormat mass_block{"MASS", Quantity::mass, 1};

/// One part of a snapshot. The constructor validates all record lengths and the mandatory blocks.
class GadgetFile {
 public:
  explicit GadgetFile(const InputBuffer& input) : input_(input) {
    const std::optional<std::endian> byte_order = detect_byte_order(input.get_bytes());
    if (!byte_order) throw InputError("the file is not in GADGET format 1 or 2");
    byte_order_ = *byte_order;
    read_blocks();
    read_header();
    if (!has_block_labels(input.get_bytes())) infer_block_labels();
    for (const BlockFormat& format : {position_block, velocity_block, identifier_block}) {
      check_block_size(format, header_.count_bodies());
    }
    check_block_size(mass_block, count_stored_masses());
  }

  const GadgetHeader& get_header() const { return header_; }
  const Cosmology& get_cosmology() const { return cosmology_; }

  void store_bodies(std::size_t first_body_index, SnapshotBuilder& builder) const {
    for (const BlockFormat& format : {position_block, velocity_block, acceleration_block, potential_block}) {
      store_block(format, first_body_index, builder);
    }
    std::string_view mass_bytes = find_block(mass_block.label);
    const NumberType mass_type = infer_float_type(mass_bytes, count_stored_masses());
    for (const auto [type, body_count] : std::views::enumerate(header_.body_counts)) {
      builder.fill_range(first_body_index, body_count, Quantity::type, static_cast<double>(type));
      builder.fill_range(first_body_index, body_count, Quantity::mass, header_.masses[type]);
      if (header_.masses[type] == 0) {
        const RecordArray records{.bytes = mass_bytes.substr(0, body_count * mass_type.size),
                                  .stride = mass_type.size,
                                  .fields = {{Quantity::mass, mass_type}}};
        store_records(input_, records, first_body_index, builder);
        mass_bytes.remove_prefix(body_count * mass_type.size);
      }
      first_body_index += body_count;
    }
  }

 private:
  struct Block {
    std::string_view label;
    std::string_view bytes;
  };

  std::string_view consume_record(std::string_view& remainder) const {
    const std::size_t offset = input_.get_bytes().size() - remainder.size();
    const std::size_t size = remainder.size() < 4 ? 0 : load_value<std::uint32_t>(remainder, 0, byte_order_);
    if (remainder.size() < size + 8) {
      throw InputError(
          fmt::format("truncated GADGET file: the record at byte {} needs {} bytes, but {} remain", offset,
                      size + 8, remainder.size()));
    }
    if (const auto end_marker = load_value<std::uint32_t>(remainder, 4 + size, byte_order_);
        end_marker != size) {
      throw InputError(
          fmt::format("inconsistent GADGET file: the record at byte {} has the length markers {} and {}",
                      offset, size, end_marker));
    }
    const std::string_view record = remainder.substr(4, size);
    remainder.remove_prefix(size + 8);
    return record;
  }

  void read_blocks() {
    const bool has_labels = has_block_labels(input_.get_bytes());
    for (std::string_view remainder = input_.get_bytes(); !remainder.empty();) {
      if (blocks_.size() == max_block_count) {
        throw InputError(fmt::format("the GADGET file exceeds the limit of {} blocks", max_block_count));
      }
      const std::string_view label = has_labels ? consume_record(remainder).substr(0, 4) : "";
      blocks_.push_back({label, consume_record(remainder)});
    }
  }

  void read_header() {
    const std::string_view bytes = blocks_.front().bytes;
    const std::optional<HeaderLayout> layout = find_header_layout(bytes.size());
    if (!layout) throw InputError(fmt::format("unknown GADGET header size of {} bytes", bytes.size()));
    const auto load_count = [&](std::size_t offset) -> std::uint64_t {
      return layout->count_size == 4 ? load_value<std::uint32_t>(bytes, offset, byte_order_)
                                     : load_value<std::uint64_t>(bytes, offset, byte_order_);
    };
    const auto load_double = [&](std::size_t offset) {
      return load_value<double>(bytes, offset, byte_order_);
    };
    for (std::size_t type = 0; type < layout->type_count; ++type) {
      header_.body_counts.push_back(load_count(type * layout->count_size));
      header_.total_body_counts.push_back(
          load_count(layout->total_counts_offset + type * layout->count_size));
      header_.masses.push_back(load_double(layout->masses_offset + 8 * type));
      if (header_.body_counts.back() > input_.get_bytes().size()) {
        throw InputError(
            fmt::format("truncated or inconsistent GADGET file: {} bodies of type {} do not fit in {} bytes",
                        header_.body_counts.back(), type, input_.get_bytes().size()));
      }
    }
    header_.part_count = load_value<std::uint32_t>(bytes, layout->part_count_offset, byte_order_);
    if (const double redshift = load_double(layout->redshift_offset); redshift > 0)
      cosmology_.redshift = redshift;
    if (const double box_size = load_double(layout->box_size_offset); box_size > 0)
      cosmology_.box_size = box_size;
  }

  /// In format 1 only the first blocks have a fixed order. A later block with one vector per body contains
  /// the accelerations, unless all bodies are gas particles, which can have other vector blocks.
  void infer_block_labels() {
    constexpr std::array<std::string_view, 5> fixed_labels{"HEAD", position_block.label, velocity_block.label,
                                                           identifier_block.label, mass_block.label};
    const std::size_t fixed_block_count = count_stored_masses() > 0 ? 5 : 4;
    const bool has_only_gas = header_.body_counts[0] == header_.count_bodies();
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
      Block& block = blocks_[index];
      if (index < fixed_block_count) {
        block.label = fixed_labels[index];
      } else if (!has_only_gas && block.bytes.size() == find_block(velocity_block.label).size()) {
        block.label = acceleration_block.label;
      }
    }
  }

  std::size_t count_stored_masses() const {
    std::size_t mass_count = 0;
    for (const auto [mass, body_count] : std::views::zip(header_.masses, header_.body_counts)) {
      if (mass == 0) mass_count += body_count;
    }
    return mass_count;
  }

  /// Returns the bytes of the block with `label`, or an empty view if there is no such block.
  std::string_view find_block(std::string_view label) const {
    const auto block = std::ranges::find(blocks_, label, &Block::label);
    return block == blocks_.end() ? std::string_view() : block->bytes;
  }

  void check_block_size(const BlockFormat& format, std::size_t body_count) const {
    const std::size_t size = find_block(format.label).size();
    const std::size_t value_count = format.component_count * body_count;
    if (size == 4 * value_count || size == 8 * value_count) return;
    const std::string_view name = trim_whitespace(format.label);
    if (size == 0) throw InputError(fmt::format("truncated GADGET file: the {} block is missing", name));
    throw InputError(
        fmt::format("inconsistent GADGET file: the {} block has {} bytes; expected {} or {} for {} bodies",
                    name, size, 4 * value_count, 8 * value_count, body_count));
  }

  NumberType infer_float_type(std::string_view block_bytes, std::size_t value_count) const {
    return {'f', block_bytes.size() == 8 * value_count ? sizeof(double) : sizeof(float), byte_order_};
  }

  void store_block(const BlockFormat& format, std::size_t first_body_index, SnapshotBuilder& builder) const {
    RecordArray records{.bytes = find_block(format.label)};
    if (records.bytes.empty() || !builder.allocate_quantity(format.first_quantity)) return;
    check_block_size(format, header_.count_bodies());
    const NumberType type = infer_float_type(records.bytes, format.component_count * header_.count_bodies());
    records.stride = records.append_fields({format.first_quantity, type}, format.component_count);
    store_records(input_, records, first_body_index, builder);
  }

  const InputBuffer& input_;
  std::endian byte_order_ = std::endian::little;
  std::vector<Block> blocks_;
  GadgetHeader header_;
  Cosmology cosmology_;
};

}  // namespace

bool is_gadget_binary(std::string_view bytes) { return detect_byte_order(bytes).has_value(); }

Snapshot read_gadget_binary(const InputBuffer& input, const ReadRequest& request) {
  const GadgetFile requested_part(input);
  const auto part_paths = list_part_paths(input.get_path(), requested_part.get_header().part_count);
  std::deque<InputBuffer> part_inputs;
  std::deque<GadgetFile> parts;
  std::vector<GadgetHeader> headers;
  for_each_part(part_paths, [&](std::size_t index) {
    parts.emplace_back(part_paths.size() == 1 ? input : part_inputs.emplace_back(part_paths[index]));
    headers.push_back(parts.back().get_header());
  });
  const std::size_t body_count = count_snapshot_bodies(headers);
  require_isolated_system(requested_part.get_cosmology(), request.options);

  SnapshotBuilder builder(body_count, request);
  std::size_t first_body_index = 0;
  for_each_part(part_paths, [&](std::size_t index) {
    parts[index].store_bodies(first_body_index, builder);
    first_body_index += headers[index].count_bodies();
  });
  return builder.finish_snapshot(has_block_labels(input.get_bytes()) ? "GADGET format 2" : "GADGET format 1");
}

}  // namespace plumbline::snapshots
