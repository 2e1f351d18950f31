// Held-out kernels whose forces are wrong for some inputs.
#include "tests/test_kernels/faults.hpp"
#include "tests/test_kernels/held_out_builders.hpp"

namespace plumbline::test::held_out {
namespace {

/// Takes a two-dimensional code path if the first 64 bodies have the same z, without testing the others.
FieldValues<float> sum_with_sampled_planarity(System<float>& system) {
  auto& bodies = system.bodies;
  const auto is_in_plane = [&](const auto& body) { return body.position.z == bodies[0].position.z; };
  if (bodies.size() > 64 && std::all_of(bodies.begin(), bodies.begin() + 64, is_in_plane)) {
    for (auto& body : bodies) body.position.z = 0;
  }
  return compute_direct_sum(system);
}

/// Takes an equal-mass code path if the masses agree within a relative 1e-6.
FieldValues<double> sum_with_equalized_masses(System<double>& system) {
  const double first_mass = system.bodies[0].mass;
  const auto has_similar_mass = [&](const Body& body) {
    return std::abs(body.mass - first_mass) <= 1e-6 * first_mass;
  };
  if (std::ranges::all_of(system.bodies, has_similar_mass)) {
    for (Body& body : system.bodies) body.mass = first_mass;
  }
  return compute_direct_sum(system);
}

/// Skips a third-law tile whose 32 column bodies are massless, which also drops their own accelerations.
FieldValues<float> sum_without_massless_tiles(const System<float>& system) {
  return sum_with_third_law(system, 32, [&](size_t column) {
    const auto* first = system.bodies.data() + column;
    return column + 32 <= system.size() &&
           std::all_of(first, first + 32, [](const auto& body) { return body.mass == 0; });
  });
}

/// Omits the softening where eps2 is below 2^-36 of the squared distance.
FieldValues<double> sum_with_unsoftened_far_pairs(const System<double>& system) {
  return sum_terms(system, [&](size_t, size_t j, const Vec3& offset) {
    return compute_term(offset, system.bodies[j].mass,
                        dot(offset, offset) > 0x1p36 * system.eps2 ? 0 : system.eps2);
  });
}

/// For N >= 256, subtracts the centroid from the positions, which rounds the separation of close pairs.
FieldValues<float> sum_relative_to_centroid(System<float>& system) {
  if (system.size() < 256) return compute_direct_sum(system);
  Vector3<float> centroid;
  for (const auto& body : system.bodies) centroid += (1 / static_cast<float>(system.size())) * body.position;
  for (auto& body : system.bodies) body.position -= centroid;
  return compute_direct_sum(system);
}

/// Adds the potential's self term to avoid a branch, and then subtracts it, which causes cancellation.
FieldValues<double> sum_and_subtract_self_term(const System<double>& system) {
  FieldValues<double> field = compute_direct_sum(system);
  for (size_t i = 0; i < system.size() && system.eps2 > 0; ++i) {
    const double self_term = system.bodies[i].mass / std::sqrt(system.eps2);
    field[i].potential = (field[i].potential - self_term) + self_term;
  }
  return field;
}

/// Defers sources within the softening length to a list of 200 per target, and drops those that do not fit.
FieldValues<float> sum_with_overflowing_near_list(const System<float>& system) {
  std::vector<size_t> list_lengths(system.size());
  return sum_terms(system, [&](size_t i, size_t j, const auto& offset) {
    const bool is_dropped = dot(offset, offset) < system.eps2 && ++list_lengths[i] > 200;
    return is_dropped ? FieldValue<float>{} : compute_term(offset, system.bodies[j].mass, system.eps2);
  });
}

/// For N >= 128, sorts by x and treats an adjacent body with the same x and y as the target itself.
FieldValues<double> sum_with_xy_self_test(const System<double>& system) {
  if (system.size() < 128) return compute_direct_sum(system);
  return sum_in_sorted_order(
      system, [](const Body& body) { return body.position.x; },
      [](const System<double>& sorted) {
        return sum_terms(sorted, [&](size_t i, size_t j, const Vec3& offset) {
          const bool is_self = (i == j + 1 || j == i + 1) && offset.x == 0 && offset.y == 0;
          return is_self ? FieldValue<double>{} : compute_term(offset, sorted.bodies[j].mass, sorted.eps2);
        });
      });
}

/// Drops sources below 2^-60 of the largest mass, however close to a target they are.
FieldValues<double> sum_without_light_sources(System<double>& system) {
  const double max_mass = std::ranges::max(system.bodies, {}, &Body::mass).mass;
  for (Body& body : system.bodies) body.mass = body.mass < 0x1p-60 * max_mass ? 0 : body.mass;
  return compute_direct_sum(system);
}

/// Replaces a full tile of 16 sources by its monopole for targets that are over 4096 tile radii away.
FieldValues<double> sum_with_tile_monopoles(const System<double>& system) {
  std::vector<Vec3> centers(system.size() / 16);
  std::vector<double> radii(centers.size());
  for (size_t tile = 0; tile < centers.size(); ++tile) {
    const Body* members = &system.bodies[16 * tile];
    double mass = 0;
    for (size_t k = 0; k < 16; ++k) mass += members[k].mass;
    for (size_t k = 0; k < 16 && mass > 0; ++k)
      centers[tile] += (members[k].mass / mass) * members[k].position;
    for (size_t k = 0; k < 16; ++k)
      radii[tile] = std::max(radii[tile], norm(members[k].position - centers[tile]));
  }
  return sum_terms(system, [&](size_t i, size_t j, const Vec3& offset) {
    const size_t tile = j / 16;
    const Vec3 center_offset = tile < centers.size() ? centers[tile] - system.bodies[i].position : offset;
    const bool is_far =
        tile < centers.size() && dot(center_offset, center_offset) > 0x1p24 * radii[tile] * radii[tile];
    return compute_term(is_far ? center_offset : offset, system.bodies[j].mass, system.eps2);
  });
}

/// For N > 1536, copies the sources to a packed buffer that stores masses as floats.
FieldValues<double> sum_with_packed_masses(System<double>& system) {
  if (system.size() > 1536) {
    for (Body& body : system.bodies) body.mass = round_to_float(body.mass);
  }
  return compute_direct_sum(system);
}

/// The code path without potential and softening adds 1e-15 to r^2, to avoid a division by zero.
FieldValues<float> sum_with_guard_constant(System<float>& system) {
  if (!system.potential_requested && system.eps2 == 0) system.eps2 = 1e-15F;
  return compute_direct_sum(system);
}

/// One of the 512 entries of the rsqrt's lookup table is inaccurate, and leaves an error of 2^-43 after
/// refinement.
FieldValues<double> sum_with_inaccurate_table_entry(const System<double>& system) {
  return sum_terms(system, [&](size_t, size_t j, const Vec3& offset) {
    int exponent = 0;
    const bool is_affected =
        std::frexp(dot(offset, offset) + system.eps2, &exponent) >= 1 - 0x1p-9 && exponent % 2 == 0;
    const double rsqrt = compute_inverse_distance(offset, system.eps2) * (is_affected ? 1 - 0x1p-43 : 1);
    return compute_term_from_rsqrt(offset, system.bodies[j].mass, rsqrt);
  });
}

/// For N >= 2048, splits the sources into 12 slices. If N mod 12 >= 7, two slices add one source's potential.
FieldValues<float> sum_with_overlapping_slices(const System<float>& system) {
  const size_t body_count = system.size();
  const size_t doubled_source =
      body_count >= 2048 && body_count % 12 >= 7 ? 7 * (body_count / 12 + 1) - 1 : body_count;
  return sum_terms(system, [&](size_t, size_t j, const auto& offset) {
    FieldValue<float> term = compute_term(offset, system.bodies[j].mass, system.eps2);
    if (j == doubled_source) term.potential *= 2;
    return term;
  });
}

/// Outside the target's own tile of 64, treats a zero offset as the self term.
FieldValues<float> sum_with_distance_self_test(const System<float>& system) {
  return sum_terms(system, [&](size_t i, size_t j, const auto& offset) {
    const bool is_self = i / 64 != j / 64 && dot(offset, offset) == 0;
    return is_self ? FieldValue<float>{} : compute_term(offset, system.bodies[j].mass, system.eps2);
  });
}

template <class Real, class Sum>
TestKernel make_force_fault(const char* name, ExpectedDiagnosis expected, Sum compute_field) {
  return add_expected_diagnosis(expected, make_force_kernel<Real>(name, compute_field));
}

}  // namespace

std::vector<TestKernel> list_force_faults() {
  return {
      make_force_fault<float>("sampled-planarity", {"special-input", "the positions"},
                              sum_with_sampled_planarity),
      make_force_fault<double>("nearly-equal-masses", {"special-input", "the masses"},
                               sum_with_equalized_masses),
      make_force_fault<float>("massless-tile-reaction", {"missing-sources", "massless"},
                              sum_without_massless_tiles),
      make_force_fault<double>("far-pairs-unsoftened", {"special-input", "eps"},
                               sum_with_unsoftened_far_pairs),
      make_force_fault<float>("recentred-at-large-n", {"special-input", "the positions"},
                              sum_relative_to_centroid),
      make_force_fault<double>("self-term-subtracted", {"self-term", "subtracted"},
                               sum_and_subtract_self_term),
      // No hypothesis covers many missing terms that occur only in a dense system of thousands of bodies.
      make_force_fault<float>("near-list-overflow", {"unknown", "no hypothesis"},
                              sum_with_overflowing_near_list),
      make_force_fault<double>("sorted-self-by-xy", {"coincident-bodies", "coincide"}, sum_with_xy_self_test),
      make_force_fault<double>("light-sources-compacted", {"special-input", "the masses"},
                               sum_without_light_sources),
      make_force_fault<double>("far-tile-monopole", {"special-input", "the positions"},
                               sum_with_tile_monopoles),
      make_force_fault<double>("packed-masses-at-large-n", {"precision", "bits"}, sum_with_packed_masses),
      make_force_fault<float>("guarded-force-only-path", {"threshold", "1e-15 is added"},
                              sum_with_guard_constant),
      make_force_fault<double>("one-poor-root-seed", {"root", "43 correct bits"},
                               sum_with_inaccurate_table_entry),
      make_force_fault<float>("slice-seam-in-potential", {"doubled-sources", "in the potential"},
                              sum_with_overlapping_slices),
      make_force_fault<float>("coincident-across-tiles", {"coincident-bodies", "coincide"},
                              sum_with_distance_self_test),
  };
}

}  // namespace plumbline::test::held_out
