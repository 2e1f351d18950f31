#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "snapshots/read_request.hpp"

// Metadata common to GADGET's binary and HDF5 formats. Bodies are grouped by particle type, and a snapshot
// consists of one or more files, called parts.
namespace plumbline::snapshots {

inline constexpr std::size_t max_type_count = 16;

/// The header of one part. The vectors are indexed by particle type.
struct GadgetHeader {
  std::vector<std::uint64_t> body_counts;  ///< The number of bodies of each type in this part.
  /// The number of bodies of each type in all parts. Only the low 32 bits are reliable, and some writers
  /// leave every element 0.
  std::vector<std::uint64_t> total_body_counts;
  std::vector<double> masses;  ///< The body mass of each type, or 0 for a type with per-body masses.
  std::size_t part_count = 1;

  std::size_t count_bodies() const;
};

/// The properties of a cosmological run under which forces differ from an isolated direct sum.
struct Cosmology {
  std::optional<double> redshift;  ///< Set if coordinates are comoving.
  std::optional<double> box_size;  ///< Set if gravity is periodic.
};

/// Throws InputError for a comoving or periodic snapshot, unless `options` accepts it as isolated.
void require_isolated_system(const Cosmology& cosmology, const SnapshotOptions& options);

/// The paths of all parts in order, given any one of them: NAME.0, NAME.1, ... or NAME.0.hdf5, ... Throws
/// InputError if a part is missing.
std::vector<std::filesystem::path> list_part_paths(const std::filesystem::path& path, std::size_t part_count);

/// Calls visit(index) for each part. If there are several, it prefixes an InputError with the part's name.
void for_each_part(std::span<const std::filesystem::path> part_paths,
                   const std::function<void(std::size_t)>& visit);

/// Returns the body count of all parts. Throws InputError if the headers disagree, or if their body counts do
/// not sum to the declared totals.
std::size_t count_snapshot_bodies(std::span<const GadgetHeader> headers);

}  // namespace plumbline::snapshots
