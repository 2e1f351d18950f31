// The HDF5 layout of GADGET, AREPO and SWIFT: a group Header, and a group PartType<k> per particle type.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "snapshots/format_readers.hpp"
#include "snapshots/gadget_header.hpp"
#include "snapshots/simulation_parameters.hpp"
#include "snapshots/snapshot_builder.hpp"
#include "support/errors.hpp"

namespace plumbline::snapshots {
namespace {

struct DatasetFormat {
  Quantity first_quantity;
  std::size_t component_count;
  std::array<std::string_view, 2> names;  ///< The dataset names that different writers use.
};
constexpr DatasetFormat position_dataset{Quantity::x, 3, {"Coordinates", "Position"}};
constexpr DatasetFormat mass_dataset{Quantity::mass, 1, {"Masses", "DynamicalMasses"}};
constexpr DatasetFormat velocity_dataset{Quantity::vx, 3, {"Velocities", "Velocity"}};
constexpr DatasetFormat softening_dataset{Quantity::softening, 1, {"Softenings", "Softening"}};
constexpr DatasetFormat acceleration_dataset{Quantity::ax, 3, {"Acceleration", "Accelerations"}};
constexpr DatasetFormat potential_dataset{Quantity::potential, 1, {"Potential", "Potentials"}};

std::vector<std::uint64_t> read_header_counts(const Hdf5File& file, const std::string& attribute_name) {
  std::vector<std::uint64_t> counts;
  for (const double value : file.read_numeric_attribute("Header", attribute_name)) {
    if (value < 0 || value >= 0x1p48 || value != std::floor(value)) {
      throw InputError(
          fmt::format("inconsistent HDF5 file: Header/{} contains {}; expected integers in [0, 2^48)",
                      attribute_name, value));
    }
    counts.push_back(static_cast<std::uint64_t>(value));
  }
  return counts;
}

GadgetHeader read_header(const Hdf5File& file) {
  GadgetHeader header{.body_counts = read_header_counts(file, "NumPart_ThisFile"),
                      .total_body_counts = read_header_counts(file, "NumPart_Total"),
                      .masses = file.read_numeric_attribute("Header", "MassTable")};
  const std::size_t type_count = header.body_counts.size();
  if (type_count == 0 || type_count > max_type_count) {
    throw InputError(
        fmt::format("the HDF5 file is not a GADGET, AREPO or SWIFT snapshot: Header/NumPart_ThisFile has {} "
                    "values; expected 1 to {}",
                    type_count, max_type_count));
  }
  header.total_body_counts.resize(type_count);
  header.masses.resize(type_count);
  const std::vector<std::uint64_t> part_counts = read_header_counts(file, "NumFilesPerSnapshot");
  if (!part_counts.empty()) header.part_count = part_counts.front();
  return header;
}

/// The bodies of one particle type in one file.
struct ParticleGroup {
  const Hdf5File& file;
  std::size_t type;
  std::size_t body_count;
  double header_mass;                ///< The mass of every body, or 0 if the group has per-body masses.
  std::size_t first_body_index = 0;  ///< The index of the group's first body in the whole snapshot.

  /// Returns the dataset's path if it exists. Throws InputError if its shape contradicts the header.
  std::optional<std::string> find_dataset(const DatasetFormat& format) const {
    for (const std::string_view name : format.names) {
      std::string path = fmt::format("PartType{}/{}", type, name);
      if (!file.has_object(path)) continue;
      std::vector<std::size_t> shape = file.get_dataset_shape(path);
      if (shape.size() == 1) shape.push_back(1);
      if (shape == std::vector{body_count, format.component_count}) return path;
      throw InputError(
          fmt::format("inconsistent HDF5 file: {} does not have {} values for each of the header's {} bodies",
                      path, format.component_count, body_count));
    }
    return std::nullopt;
  }

  /// Throws InputError if the dataset of `format` is missing, unless body_count is 0.
  void require_dataset(const DatasetFormat& format) const {
    if (find_dataset(format) || body_count == 0) return;
    throw InputError(fmt::format(
        "inconsistent HDF5 file: the header declares {0} bodies of type {1}, but PartType{1}/{2} is missing",
        body_count, type, format.names.front()));
  }

  /// Stores each value divided by `divisor`. Returns false if the dataset is absent or was not requested.
  bool store_dataset(const DatasetFormat& format, SnapshotBuilder& builder, double divisor = 1) const {
    const std::optional<std::string> path = find_dataset(format);
    if (!path || !builder.allocate_quantity(format.first_quantity)) return false;
    std::size_t body_index = first_body_index;
    file.read_dataset(*path, [&](std::span<const double> values) {
      for (auto value = values.begin(); value != values.end(); ++body_index) {
        for (std::size_t axis = 0; axis < format.component_count; ++axis) {
          builder.store_value(body_index, get_component(format.first_quantity, axis), *value++ / divisor);
        }
      }
    });
    return true;
  }

  void store_constant(Quantity quantity, double value, SnapshotBuilder& builder) const {
    builder.fill_range(first_body_index, body_count, quantity, value);
  }
};

/// Validates the header's counts against the datasets, before any memory is allocated for the bodies.
GadgetHeader read_validated_header(const Hdf5File& file) {
  GadgetHeader header = read_header(file);
  for (std::size_t type = 0; type < header.body_counts.size(); ++type) {
    const ParticleGroup group{file, type, header.body_counts[type], header.masses[type]};
    group.require_dataset(position_dataset);
    if (group.body_count > 0 && group.header_mass == 0) group.require_dataset(mass_dataset);
  }
  return header;
}

/// Stores the softening lengths of `group` in `builder`. Returns false if the file has none for the group.
bool store_softening(const ParticleGroup& group, const SimulationParameters& parameters,
                     SnapshotBuilder& builder) {
  // AREPO stores the spline's support radius instead of the Plummer-equivalent length.
  const double divisor = parameters.get_code() == SimulationCode::arepo ? spline_width_in_eps : 1;
  if (group.store_dataset(softening_dataset, builder, divisor)) return true;
  const std::optional<double> length = parameters.read_softening_length(group.type);
  if (length) group.store_constant(Quantity::softening, *length, builder);
  return length.has_value();
}

/// Whether all groups read so far had each optional quantity.
struct OptionalQuantities {
  bool has_softening = true;
  bool has_acceleration = true;
  bool has_potential = true;
};

void store_group(const ParticleGroup& group, const SimulationParameters& parameters, SnapshotBuilder& builder,
                 OptionalQuantities& quantities) {
  group.store_dataset(position_dataset, builder);
  group.store_dataset(velocity_dataset, builder);
  group.store_constant(Quantity::type, static_cast<double>(group.type), builder);
  if (!group.store_dataset(mass_dataset, builder))
    group.store_constant(Quantity::mass, group.header_mass, builder);
  quantities.has_softening &= store_softening(group, parameters, builder);
  quantities.has_acceleration &=
      group.store_dataset(acceleration_dataset, builder, 1 / parameters.read_acceleration_unit());
  quantities.has_potential &= group.store_dataset(potential_dataset, builder);
}

void discard_incomplete_quantities(const OptionalQuantities& quantities, Snapshot& snapshot) {
  if (!quantities.has_softening) snapshot.softening.clear();
  if (!quantities.has_acceleration) snapshot.stored_field.acceleration.clear();
  if (!quantities.has_potential) snapshot.stored_field.potential.clear();
}

}  // namespace

bool is_hdf5(std::string_view bytes) {
  // The signature may follow a user block of 512, 1024, 2048, ... bytes.
  for (std::size_t offset = 0; offset < bytes.size(); offset = std::max<std::size_t>(512, 2 * offset)) {
    if (bytes.substr(offset).starts_with("\x89HDF\r\n\x1A\n")) return true;
  }
  return false;
}

Snapshot read_gadget_hdf5(const InputBuffer& input, const ReadRequest& request) {
  if (!std::filesystem::is_regular_file(input.get_path())) {
    throw InputError("HDF5 can only be read from a regular file");
  }
  const std::unique_ptr<Hdf5File> requested_part = open_hdf5_file(input.get_path());
  const auto part_paths = list_part_paths(input.get_path(), read_header(*requested_part).part_count);
  std::vector<GadgetHeader> headers;
  for_each_part(part_paths, [&](std::size_t index) {
    headers.push_back(read_validated_header(*open_hdf5_file(part_paths[index])));
  });
  const std::size_t body_count = count_snapshot_bodies(headers);
  const SimulationParameters parameters(*requested_part);
  require_isolated_system(parameters.read_cosmology(), request.options);

  SnapshotBuilder builder(body_count, request);
  OptionalQuantities quantities;
  std::size_t first_body_index = 0;
  for_each_part(part_paths, [&](std::size_t index) {
    const std::unique_ptr<Hdf5File> file = open_hdf5_file(part_paths[index]);
    const GadgetHeader& header = headers[index];
    for (std::size_t type = 0; type < header.body_counts.size(); ++type) {
      const ParticleGroup group{*file, type, header.body_counts[type], header.masses[type], first_body_index};
      if (group.body_count > 0) store_group(group, parameters, builder, quantities);
      first_body_index += group.body_count;
    }
  });
  Snapshot& snapshot = builder.get_snapshot();
  discard_incomplete_quantities(quantities, snapshot);
  if (const auto g = parameters.read_gravitational_constant(); g && std::isfinite(*g))
    snapshot.g = make_decimal(*g);
  snapshot.softening_law = parameters.get_softening_law();
  return builder.finish_snapshot(fmt::format("{} HDF5", parameters.get_code()));
}

}  // namespace plumbline::snapshots
