#include "snapshots/gadget_header.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/errors.hpp"

namespace plumbline::snapshots {
namespace {

namespace fs = std::filesystem;

bool has_numeric_extension(const fs::path& path) {
  const std::string extension = path.extension().string();
  return extension.size() > 1 && extension.find_first_not_of("0123456789", 1) == std::string::npos;
}

}  // namespace

std::size_t GadgetHeader::count_bodies() const {
  return std::ranges::fold_left(body_counts, 0UZ, std::plus());
}

void require_isolated_system(const Cosmology& cosmology, const SnapshotOptions& options) {
  if (options.isolated || (!cosmology.redshift && !cosmology.box_size)) return;
  const std::string property = cosmology.redshift
                                   ? fmt::format("comoving (Redshift = {})", *cosmology.redshift)
                                   : fmt::format("periodic (BoxSize = {})", *cosmology.box_size);
  throw InputError(fmt::format(
      "the snapshot is {}, so its forces differ from a direct sum; pass --isolated to treat it as an "
      "isolated system",
      property));
}

std::vector<fs::path> list_part_paths(const fs::path& path, std::size_t part_count) {
  if (part_count <= 1) return {path};
  const std::string format_extension = has_numeric_extension(path) ? "" : path.extension().string();
  const fs::path numbered_path = format_extension.empty() ? path : fs::path(path).replace_extension();
  if (!has_numeric_extension(numbered_path)) {
    throw InputError(fmt::format(
        "the file is one of {} parts; expected a name with a part index, such as snap.0 or snap.0.hdf5",
        part_count));
  }
  std::vector<fs::path> part_paths;
  for (std::size_t index = 0; index < part_count; ++index) {
    part_paths.push_back(
        fs::path(numbered_path).replace_extension(fmt::format(".{}{}", index, format_extension)));
    if (!fs::exists(part_paths.back())) {
      throw InputError(fmt::format("the file is one of {} parts, and {} is missing", part_count,
                                   part_paths.back().string()));
    }
  }
  return part_paths;
}

void for_each_part(std::span<const fs::path> part_paths, const std::function<void(std::size_t)>& visit) {
  for (std::size_t index = 0; index < part_paths.size(); ++index) {
    try {
      visit(index);
    } catch (const InputError& error) {
      if (part_paths.size() == 1) throw;
      throw InputError(fmt::format("part {}: {}", part_paths[index].filename().string(), error.what()));
    }
  }
}

std::size_t count_snapshot_bodies(std::span<const GadgetHeader> headers) {
  const std::vector<std::uint64_t>& declared_counts = headers.front().total_body_counts;
  std::vector<std::uint64_t> actual_counts(declared_counts.size());
  for (std::size_t index = 0; index < headers.size(); ++index) {
    const GadgetHeader& header = headers[index];
    if (header.total_body_counts != declared_counts || header.part_count != headers.front().part_count) {
      throw InputError(
          fmt::format("inconsistent headers: parts 0 and {} belong to different snapshots", index));
    }
    std::ranges::transform(actual_counts, header.body_counts, actual_counts.begin(), std::plus());
  }
  const bool has_totals = std::ranges::any_of(declared_counts, [](std::uint64_t count) { return count > 0; });
  for (std::size_t type = 0; has_totals && type < actual_counts.size(); ++type) {
    if (static_cast<std::uint32_t>(actual_counts[type]) !=
        static_cast<std::uint32_t>(declared_counts[type])) {
      throw InputError(
          fmt::format("inconsistent header: the total for type {} is {}, but {} bodies have that type", type,
                      declared_counts[type], actual_counts[type]));
    }
  }
  return std::ranges::fold_left(actual_counts, 0UZ, std::plus());
}

}  // namespace plumbline::snapshots
