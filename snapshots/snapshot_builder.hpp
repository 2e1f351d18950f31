#pragma once

#include <cstddef>
#include <string>

#include "snapshots/read_request.hpp"

namespace plumbline::snapshots {

/// Validates the values from a reader and stores them in a Snapshot. Threads may store values of different
/// bodies concurrently.
class SnapshotBuilder {
 public:
  /// Throws InputError if `body_count` is zero or exceeds a limit.
  SnapshotBuilder(std::size_t body_count, ReadRequest request);

  /// Allocates storage for `quantity`. Returns false if it was not requested, and then it must not be stored.
  bool allocate_quantity(Quantity quantity);

  /// Throws InputError, with `body_index` in the message, if `value` is invalid for `quantity`.
  void store_value(std::size_t body_index, Quantity quantity, double value);

  /// Allocates `quantity` and stores `value` for `body_count` bodies, starting at `first_index`.
  void fill_range(std::size_t first_index, std::size_t body_count, Quantity quantity, double value);

  /// Allocates Snapshot::exact_bodies. Must be called before store_digits.
  void allocate_digits();

  /// Stores `digits` in Snapshot::exact_bodies[body_index]. Does nothing if `quantity` is not a member of
  /// Body.
  void store_digits(std::size_t body_index, Quantity quantity, std::string digits);

  /// Returns the snapshot under construction, so that a reader can set metadata such as Snapshot::g.
  Snapshot& get_snapshot() { return snapshot_; }

  /// Moves the snapshot out. Per-body softening lengths that are all equal become Snapshot::eps.
  Snapshot finish_snapshot(std::string format_name);

 private:
  std::size_t body_count_;
  ReadRequest request_;
  Snapshot snapshot_;
};

/// Returns a Decimal whose `text` is the shortest that parses back to `value`.
Decimal make_decimal(double value);

}  // namespace plumbline::snapshots
