#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/problem.hpp"

// Selects the bodies to compare when comparing all would take too long. The samples are stratified by index,
// because faults correlate with the index. They are in increasing order and have no duplicates.
namespace plumbline::properties {

/// The first and the last target_count / 8 indices, where partial tiles are, and a sample with a fixed seed
/// between them. Returns all indices if target_count >= body_count.
std::vector<std::size_t> sample_targets(std::size_t body_count, std::size_t target_count);

/// One index per stratum, for results that already exist. The first body, the last body, and the first body
/// with an all-zero or a non-finite result each replace the sample of their stratum.
std::vector<std::size_t> sample_result_targets(const Field& field, std::size_t target_count,
                                               std::uint64_t seed);

}  // namespace plumbline::properties
