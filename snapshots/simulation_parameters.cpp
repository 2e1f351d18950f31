#include "snapshots/simulation_parameters.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "snapshots/number_notation.hpp"

namespace plumbline::snapshots {
namespace {

using enum SimulationCode;

/// The value of G that GADGET-4 and AREPO use, in cgs units.
constexpr double gadget_g_in_cgs = 6.6738e-8;

SimulationCode detect_simulation_code(const Hdf5File& file) {
  if (file.read_string_attribute("Header", "Code") == "SWIFT") return swift;
  if (file.has_attribute("Parameters", "SofteningClassOfPartType0")) return gadget4;
  if (file.has_attribute("Parameters", "SofteningTypeOfPartType0")) return arepo;
  return gadget;
}

}  // namespace

SimulationParameters::SimulationParameters(const Hdf5File& file)
    : file_(file), code_(detect_simulation_code(file)) {}

std::optional<double> SimulationParameters::read_number(const std::string& group,
                                                        const std::string& name) const {
  const std::vector<double> values = file_.read_numeric_attribute(group, name);
  if (!values.empty()) return values.front();
  const std::optional<std::string> text = file_.read_string_attribute(group, name);
  return text ? parse_real(*text, DecimalSeparator::point) : std::nullopt;
}

bool SimulationParameters::is_comoving() const {
  std::optional<double> flag = read_number("Parameters", "ComovingIntegrationOn");
  if (!flag) flag = read_number("Cosmology", "Cosmological run");
  if (!flag) flag = read_number("Header", "Redshift");
  return flag > 0.0;
}

bool SimulationParameters::is_periodic() const {
  if (file_.has_attribute("Config", "GRAVITY_NOT_PERIODIC")) return false;
  if (code_ == gadget4 && file_.has_object("Config")) return file_.has_attribute("Config", "PERIODIC");
  // BoxSize is only a fallback, because non-periodic runs also have one.
  std::optional<double> flag = read_number("Parameters", "InitialConditions:periodic");
  if (!flag) flag = read_number("Header", "BoxSize");
  return flag > 0.0;
}

Cosmology SimulationParameters::read_cosmology() const {
  Cosmology cosmology;
  if (is_comoving()) cosmology.redshift = read_number("Header", "Redshift").value_or(0);
  if (is_periodic()) cosmology.box_size = read_number("Header", "BoxSize").value_or(0);
  return cosmology;
}

std::optional<double> SimulationParameters::read_gravitational_constant() const {
  if (const auto swift_g = read_number("PhysicalConstants/InternalUnits", "newton_G")) return swift_g;
  // A value of 0 means that G is derived from the units.
  const std::optional<double> internal_g = read_number("Parameters", "GravityConstantInternal");
  if (internal_g != 0.0) return internal_g;
  const auto length_unit = read_number("Parameters", "UnitLength_in_cm");
  const auto mass_unit = read_number("Parameters", "UnitMass_in_g");
  const auto velocity_unit = read_number("Parameters", "UnitVelocity_in_cm_per_s");
  if (!length_unit || !mass_unit || !velocity_unit) return std::nullopt;
  return gadget_g_in_cgs * *mass_unit / (*length_unit * *velocity_unit * *velocity_unit);
}

// SWIFT uses the Wendland C2 function, which SofteningLaw cannot represent.
std::optional<SofteningLaw> SimulationParameters::get_softening_law() const {
  return code_ == gadget4 || code_ == arepo ? std::optional(SofteningLaw::spline) : std::nullopt;
}

std::optional<double> SimulationParameters::read_softening_length(std::size_t type) const {
  if (file_.has_attribute("Config", "INDIVIDUAL_GRAVITY_SOFTENING") ||
      (type == 0 && file_.has_attribute("Config", "ADAPTIVE_HYDRO_SOFTENING"))) {
    return std::nullopt;
  }
  const std::string_view infix = code_ == arepo ? "Type" : "Class";
  const auto class_index = read_number("Parameters", fmt::format("Softening{}OfPartType{}", infix, type));
  if (!class_index) return std::nullopt;
  const auto length = read_number("Parameters", fmt::format("SofteningComoving{}{}", infix, *class_index));
  const auto max_physical_length =
      read_number("Parameters", fmt::format("SofteningMaxPhys{}{}", infix, *class_index));
  // In a comoving run, Time is the scale factor.
  const auto scale_factor = read_number("Header", "Time");
  if (!length || !max_physical_length || !scale_factor || !is_comoving()) return length;
  return std::min(*length, *max_physical_length / *scale_factor);
}

// For the range of half precision, GADGET-4 divides accelerations by 10 * Hubble * (100 km/s).
double SimulationParameters::read_acceleration_unit() const {
  if (!file_.has_attribute("Config", "OUTPUT_ACCELERATIONS_IN_HALF_PRECISION")) return 1;
  const auto hubble_constant = read_number("Parameters", "Hubble");
  const auto velocity_unit = read_number("Parameters", "UnitVelocity_in_cm_per_s");
  return hubble_constant && velocity_unit ? 10 * *hubble_constant * 1e7 / *velocity_unit : 1;
}

}  // namespace plumbline::snapshots
