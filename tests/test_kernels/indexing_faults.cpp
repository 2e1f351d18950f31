// Kernels that sum the wrong set of pairs. In the predicates, i is the target, j the source and n the body
// count.
#include "model/poison.hpp"
#include "tests/test_kernels/faults.hpp"

namespace plumbline::test {
namespace {

using Index = std::size_t;

template <class Real, class Predicate>
TestKernel make_missing_pair_fault(const char* name, const char* message_fragment, Predicate is_skipped) {
  return make_pair_fault<Real>(name, {"missing-sources", message_fragment}, [is_skipped](auto& pair) {
    if (is_skipped(pair.i, pair.j, pair.body_count)) pair.multiplicity = 0;
  });
}

/// Pads the input to a multiple of 16 bodies with unit masses.
void pad_with_mass(Problem& problem) {
  problem.bodies.resize((problem.bodies.size() + 15) / 16 * 16, {.position = {50, 50, 50}, .mass = 1});
}

/// The effect of massless padding at the origin on an unsoftened body there: 0 * infinity.
void add_padding_nan(const Problem& problem, Index i, Field& field) {
  const bool coincides_with_padding = problem.bodies.size() % 32 != 0 && problem.bodies[i].position == Vec3{};
  if (coincides_with_padding && problem.law.eps2 == 0) field.acceleration[i].x = NAN;
}

/// A direct sum whose output is `value` at the skipped targets.
ForceFunction make_target_skipping_sum(Vec3 value, bool (*is_skipped)(Index i, Index n)) {
  return postprocess_output(make_direct_sum(Precision::f32),
                            [=](const Problem& problem, Index i, Field& field) {
                              if (is_skipped(i, problem.bodies.size())) field.acceleration[i] = value;
                            });
}

std::vector<TestKernel> list_missing_source_faults() {
  return {
      make_missing_pair_fault<float>("tail-of-256", "the last N mod 256 sources are never summed",
                                     [](Index, Index j, Index n) { return n > 256 && j >= n / 256 * 256; }),
      make_missing_pair_fault<double>("tail-of-4", "the last N mod 4 sources",
                                      [](Index, Index j, Index n) { return j >= n / 4 * 4; }),
      make_missing_pair_fault<float>("tail-of-96", "the last N mod 96 sources",
                                     [](Index, Index j, Index n) { return j >= n / 96 * 96; }),
      make_missing_pair_fault<double>("last-source", "the last source",
                                      [](Index, Index j, Index n) { return j == n - 1; }),
      make_missing_pair_fault<float>("first-source", "source 0 is",
                                     [](Index, Index j, Index) { return j == 0; }),
      make_missing_pair_fault<float>("last-lane-of-each-tile", "index is 31 mod 32",
                                     [](Index, Index j, Index) { return j % 32 == 31; }),
      make_missing_pair_fault<double>("last-whole-tile-of-192", "never summed",
                                      [](Index, Index j, Index n) { return n % 192 == 0 && j >= n - 192; }),
      make_missing_pair_fault<float>("tail-of-one-beyond-500", "500",
                                     [](Index, Index j, Index n) { return n == 501 && j == 500; }),
      make_missing_pair_fault<float>("loop-cap-4096", "from 4096 on",
                                     [](Index, Index j, Index) { return j >= 4096; }),
      make_missing_pair_fault<double>("loop-cap-8192", "from 8192 on",
                                      [](Index, Index j, Index) { return j >= 8192; }),
      make_missing_pair_fault<float>("self-test-within-tile", "j = i",
                                     [](Index i, Index j, Index) { return i % 64 == j % 64; }),
      make_missing_pair_fault<double>("no-reaction", "j < i", [](Index i, Index j, Index) { return j < i; }),
      make_missing_pair_fault<float>("next-neighbour", "j = i + 1",
                                     [](Index i, Index j, Index) { return j == i + 1; }),
      make_missing_pair_fault<float>(
          "one-pair-of-4096-f32", "body 1234 is missing source 3777",
          [](Index i, Index j, Index n) { return n == 4096 && i == 1234 && j == 3777; }),
      make_missing_pair_fault<double>("one-pair-of-4096-f64", "body 4001 is missing source 17",
                                      [](Index i, Index j, Index) { return i == 4001 && j == 17; }),
  };
}

std::vector<TestKernel> list_wrong_source_faults() {
  return {
      make_pair_fault<float>(
          "one-pair-twice", {"doubled-sources", "body 700 sums source 2049 2 times"},
          [](auto& pair) { pair.multiplicity *= pair.i == 700 && pair.j == 2049 ? 2 : 1; }),
      make_pair_fault<double>(
          "tiles-overlap", {"doubled-sources", "summed twice"},
          [](auto& pair) { pair.multiplicity *= pair.j > 0 && pair.j % 128 == 0 ? 2 : 1; }),
      make_pair_fault<float>("tail-clamped-to-last", {"doubled-sources", "the last source"},
                             [](auto& pair) {
                               if (pair.j == pair.body_count - 1)
                                 pair.multiplicity *= 1 + (8 - pair.body_count % 8) % 8;
                             }),
      make_pair_fault<float>("byte-index", {"misread-sources", "source"},
                             [](auto& pair) { pair.load_source(pair.j % 256); }),
      make_pair_fault<double>("stale-tile", {"misread-sources", "never summed"},
                              [](auto& pair) {
                                if (pair.j / 32 == 2) pair.load_source(pair.j - 32);
                              }),
      make_pair_fault<float>("mass-from-first-tile", {"misread-sources", "source"},
                             [](auto& pair) { pair.m = pair.bodies[pair.j % 64].mass; }),
      make_pair_fault<double>("positions-swapped", {"misread-sources", "sources 40 and 41 are misread"},
                              [](auto& pair) {
                                if (pair.body_count > 41 && pair.j / 2 == 20 && pair.i / 2 != 20)
                                  pair.load_position(pair.j ^ 1);
                              }),
      make_faulty_kernel("padding-with-mass", f32_contract,
                         {"padding", "a source that is not in the input attracts"},
                         preprocess_input(pad_with_mass, make_direct_sum(Precision::f32))),
      make_faulty_kernel("padding-at-origin", f64_contract, {"padding", "at the origin"},
                         postprocess_output(make_direct_sum(Precision::f64), add_padding_nan)),
  };
}

std::vector<TestKernel> list_skipped_target_faults() {
  const Vec3 unwritten{get_poison(), get_poison(), get_poison()};
  return {
      make_faulty_kernel(
          "tail-targets-unwritten", f32_contract,
          {"unwritten-targets", "the last N mod 64 targets are never written"},
          make_target_skipping_sum(unwritten, [](Index i, Index n) { return i >= n / 64 * 64; })),
      make_faulty_kernel("tail-targets-zero", f32_contract, {"unwritten-targets", "the last N mod 8 targets"},
                         make_target_skipping_sum({}, [](Index i, Index n) { return i >= n / 8 * 8; })),
      make_faulty_kernel("targets-beyond-1024", f32_contract, {"unwritten-targets", "1024"},
                         make_target_skipping_sum(unwritten, [](Index i, Index) { return i >= 1024; })),
      make_faulty_kernel("writes-nothing", f64_contract, {"unwritten-targets", "nothing is written"},
                         [](const Problem&, Field&) {}),
  };
}

}  // namespace

std::vector<TestKernel> list_indexing_faults() {
  return concatenate_kernels(
      {list_missing_source_faults(), list_wrong_source_faults(), list_skipped_target_faults()});
}

}  // namespace plumbline::test
