#pragma once

#include <cstddef>

namespace plumbline::properties::tree {

/// The number of `sample_count` errors that may exceed a declared quantile, if each does so with
/// `exceedance_probability`. A larger number occurs with a probability below 1e-6.
std::size_t compute_max_exceedance_count(std::size_t sample_count, double exceedance_probability);

}  // namespace plumbline::properties::tree
