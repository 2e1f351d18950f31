#pragma once

#include <optional>

#include "tests/third_party_kernels/manifests.hpp"

// The two third-party CUDA direct sums. Their manifests declare their restrictions and the missing barriers
// are inserted, so that both pass `plumbline check`.
namespace plumbline::test {

enum class ThirdPartyCudaKernel { tiled_double, warp_mixed };

/// Returns nullopt if the source file is not in ../shared.
std::optional<KernelText> load_third_party_kernel(ThirdPartyCudaKernel kernel_id);

}  // namespace plumbline::test
