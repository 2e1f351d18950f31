#include "snapshots/snapshot_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "support/errors.hpp"
#include "support/system_info.hpp"

namespace plumbline::snapshots {
namespace {

using enum Quantity;

constexpr std::size_t max_body_count = std::size_t{1} << 31;
constexpr double missing_value = std::numeric_limits<double>::quiet_NaN();

std::size_t get_axis(Quantity component, Quantity x_component) {
  return std::to_underlying(component) - std::to_underlying(x_component);
}

template <class Number>
Number& get_body_member(BasicBody<Number>& body, Quantity quantity) {
  if (quantity == mass) return body.mass;
  return quantity <= z ? body.position[get_axis(quantity, x)] : body.velocity[get_axis(quantity, vx)];
}

[[noreturn]] void throw_value_error(std::size_t body_index, Quantity quantity, double value,
                                    std::string_view expectation) {
  const std::string_view name = quantity == mass ? "mass" : get_enum_name(quantity);
  throw InputError(fmt::format("body {} has {} = {}; expected {}", body_index, name, value, expectation));
}

}  // namespace

SnapshotBuilder::SnapshotBuilder(std::size_t body_count, ReadRequest request)
    : body_count_(body_count), request_(std::move(request)) {
  static const auto memory_bytes = static_cast<std::size_t>(get_memory_bytes());
  if (body_count == 0) throw InputError("the file contains no bodies");
  if (body_count > max_body_count) {
    throw InputError(fmt::format("the file contains {} bodies; the limit is {}", body_count, max_body_count));
  }
  if (body_count > memory_bytes / sizeof(Body)) {
    throw InputError(fmt::format("{} bodies need {} bytes of memory, but this machine has {}", body_count,
                                 body_count * sizeof(Body), memory_bytes));
  }
  if (!request_.results_only) snapshot_.bodies.resize(body_count);
}

bool SnapshotBuilder::allocate_quantity(Quantity quantity) {
  if (!request_.is_requested(quantity)) return false;
  if (quantity >= vx && quantity <= vz) snapshot_.has_velocities = true;
  if (quantity >= ax && quantity <= az) {
    snapshot_.stored_field.acceleration.resize(body_count_, {missing_value, missing_value, missing_value});
  }
  if (quantity == potential) snapshot_.stored_field.potential.resize(body_count_, missing_value);
  if (quantity == softening) snapshot_.softening.resize(body_count_);
  if (quantity == type) snapshot_.type.resize(body_count_);
  return quantity != time;
}

void SnapshotBuilder::store_value(std::size_t body_index, Quantity quantity, double value) {
  if (quantity <= vz || quantity == softening) {
    if (!std::isfinite(value)) throw_value_error(body_index, quantity, value, "a finite value");
    if (value < 0 && (quantity == mass || quantity == softening)) {
      throw_value_error(body_index, quantity, value, "a value >= 0");
    }
    double& destination = quantity == softening ? snapshot_.softening[body_index]
                                                : get_body_member(snapshot_.bodies[body_index], quantity);
    destination = value;
  } else if (quantity <= az) {
    snapshot_.stored_field.acceleration[body_index][get_axis(quantity, ax)] = value;
  } else if (quantity == potential) {
    snapshot_.stored_field.potential[body_index] = value;
  } else if (quantity == type) {
    if (value < 0 || value > 255 || value != std::floor(value)) {
      throw_value_error(body_index, quantity, value, "an integer from 0 to 255");
    }
    snapshot_.type[body_index] = static_cast<std::uint8_t>(value);
  }
}

void SnapshotBuilder::fill_range(std::size_t first_index, std::size_t body_count, Quantity quantity,
                                 double value) {
  if (body_count == 0 || !allocate_quantity(quantity)) return;
  for (std::size_t index = first_index; index < first_index + body_count; ++index) {
    store_value(index, quantity, value);
  }
}

void SnapshotBuilder::allocate_digits() {
  snapshot_.exact_bodies.resize(body_count_, {.velocity = {"0", "0", "0"}});
}

void SnapshotBuilder::store_digits(std::size_t body_index, Quantity quantity, std::string digits) {
  if (quantity <= vz) get_body_member(snapshot_.exact_bodies[body_index], quantity) = std::move(digits);
}

Snapshot SnapshotBuilder::finish_snapshot(std::string format_name) {
  snapshot_.format = std::move(format_name);
  std::vector<double>& lengths = snapshot_.softening;
  if (!lengths.empty()) {
    snapshot_.eps.reset();
    if (std::ranges::count(lengths, lengths.front()) == std::ssize(lengths)) {
      snapshot_.eps = make_decimal(lengths.front());
      lengths = std::vector<double>();  // Unlike clear(), this frees the memory.
    }
  }
  return std::move(snapshot_);
}

Decimal make_decimal(double value) { return {value, fmt::format("{}", value)}; }

}  // namespace plumbline::snapshots
