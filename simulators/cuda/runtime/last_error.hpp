#pragma once

#include "simulators/cuda/include/plumbline_simulator/api_types.hpp"

namespace plumbline_simulator {

/// Stores `error` for cudaGetLastError, and returns it.
cudaError_t set_last_error(cudaError_t error);

}  // namespace plumbline_simulator
