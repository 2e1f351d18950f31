#pragma once

#include <array>
#include <optional>
#include <string>

#include "snapshots/gadget_header.hpp"
#include "snapshots/hdf5_file.hpp"

namespace plumbline::snapshots {

/// The program that wrote an HDF5 snapshot. `gadget` stands for any writer that stores only the header.
enum class SimulationCode { gadget, gadget4, arepo, swift };
constexpr auto list_enum_names(SimulationCode) { return std::array{"GADGET", "GADGET-4", "AREPO", "SWIFT"}; }

/// Reads the run-time and compile-time parameters that GADGET-4, AREPO and SWIFT store as HDF5 attributes.
class SimulationParameters {
 public:
  explicit SimulationParameters(const Hdf5File& file);

  SimulationCode get_code() const { return code_; }
  std::optional<SofteningLaw> get_softening_law() const;

  Cosmology read_cosmology() const;
  std::optional<double> read_gravitational_constant() const;

  /// Returns nothing if the file has no length for `type`, or if the run used per-body lengths.
  std::optional<double> read_softening_length(std::size_t type) const;

  /// The factor that converts stored accelerations to internal units.
  double read_acceleration_unit() const;

 private:
  bool is_comoving() const;
  bool is_periodic() const;

  /// The first value of an attribute. SWIFT and some AREPO versions store numbers as strings.
  std::optional<double> read_number(const std::string& group, const std::string& name) const;

  const Hdf5File& file_;
  SimulationCode code_;
};

}  // namespace plumbline::snapshots
