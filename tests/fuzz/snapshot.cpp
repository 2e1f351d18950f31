#include "snapshots/snapshot.hpp"
#include "fuzz.hpp"

void plumbline::test::fuzz(std::string_view bytes) {
  SnapshotOptions options{.isolated = true, .exact = true, .stored_field = true};
  if (bytes.size() % 4 == 1) options.columns = {"m", "x", "y", "z"};
  const Snapshot snapshot = parse_snapshot(bytes, options);
  const std::size_t body_count = snapshot.bodies.size();
  require_invariant(body_count > 0 && body_count < bytes.size());
  for (const std::size_t size :
       {snapshot.exact_bodies.size(), snapshot.softening.size(), snapshot.type.size(),
        snapshot.stored_field.acceleration.size(), snapshot.stored_field.potential.size()}) {
    require_invariant(size == 0 || size == body_count);
  }
  for (std::size_t index = 0; index < snapshot.exact_bodies.size(); ++index) {
    require_invariant(parse_decimal(snapshot.exact_bodies[index].position.x).value().value ==
                      snapshot.bodies[index].position.x);
  }
}
