#include "properties/inputs/body_counts.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <span>

namespace plumbline::properties {
namespace {

using Counts = std::vector<std::size_t>;

constexpr std::array<std::size_t, 8> common_tile_sizes{96, 100, 128, 192, 256, 384, 512, 1024};
constexpr std::array<std::size_t, 22> uncommon_tile_sizes{72,  80,  112, 120, 144, 160, 200, 224,
                                                          240, 250, 288, 300, 320, 400, 448, 480,
                                                          500, 576, 640, 768, 960, 1000};

Counts make_inclusive_range(std::size_t first, std::size_t last) {
  return std::views::iota(first, last + 1) | std::ranges::to<Counts>();
}

void append_counts(Counts& counts, std::initializer_list<std::size_t> new_counts) {
  counts.insert(counts.end(), new_counts);
}

void append_tile_boundaries(Counts& counts, std::span<const std::size_t> tile_sizes) {
  for (const std::size_t size : tile_sizes) append_counts(counts, {size - 1, size, size + 1});
}

}  // namespace

BodyCountTable make_body_count_table(DeviceClass device_class, bool thorough) {
  const bool is_simulated = device_class == DeviceClass::simulated;
  BodyCountTable table{.dense = make_inclusive_range(1, thorough ? 300 : 70)};
  table.max_pair_count =
      DeviceTable{.simulated = 1.4e8, .cpu = thorough ? 6e9 : 1.4e8, .gpu = 4e12}[device_class];
  append_tile_boundaries(table.dense, common_tile_sizes);
  append_counts(table.dense, {331, 4099});
  table.pair_coverage = table.dense;
  if (is_simulated && !thorough) {
    append_tile_boundaries(table.pair_coverage, std::span(uncommon_tile_sizes).first(13));
    return table;
  }
  append_tile_boundaries(table.pair_coverage, uncommon_tile_sizes);
  append_counts(table.pair_coverage, {1536, 2047, 2048, 2049, 4096});
  if (thorough) append_counts(table.pair_coverage, {1535, 1537, 1920, 3071, 3072, 3073, 4095, 4097});
  if (device_class == DeviceClass::gpu) {
    table.dense.push_back(16411);
    append_counts(table.pair_coverage, {8191, 8192, 8193, 16384, 16411, 33001, 65536, 65537});
    if (thorough) append_counts(table.pair_coverage, {32768, 65535, 100003, 131072, 131073});
    table.spot_check.push_back(thorough ? 1048583 : 262147);
  } else if (thorough && !is_simulated) {
    append_counts(table.pair_coverage, {8192, 8209, 16411});
    table.spot_check.push_back(65537);
  } else {
    table.spot_check.push_back(8209);
  }
  return table;
}

std::vector<std::size_t> list_likely_tile_sizes() {
  Counts tile_sizes = make_inclusive_range(2, 64);
  tile_sizes.append_range(common_tile_sizes);
  tile_sizes.append_range(uncommon_tile_sizes);
  append_counts(tile_sizes, {2048, 4096});
  std::ranges::sort(tile_sizes);
  return tile_sizes;
}

}  // namespace plumbline::properties
