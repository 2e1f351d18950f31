#include "tests/third_party_kernels/cuda.hpp"

#include "tests/fixtures/third_party_sources.hpp"

namespace plumbline::test {
namespace {

/// The block size follows the formula in the kernel's own host code.
constexpr const char* tiled_manifest = R"toml(name = "third-party-cuda-tiled"
kind = "cuda"
inspect_n = 600  # Larger N takes the same code path.
source = "source.txt"
pad = "max(64, pow(2, ceil(log2(n))))"
pad_with = "far"

[contract]
precision = "f64"
scheme = "kick-drift"
deterministic = true
fixed_G = 1

[let]
block = "clamp(pow(2, ceil(log2(n))) / 32, 64, 512)"

[buffers]
px = { fields = "x" }
py = { fields = "y" }
pz = { fields = "z" }
ux = { fields = "vx" }
uy = { fields = "vy" }
uz = { fields = "vz" }
new_px = { fields = "x", swap = "px" }
new_py = { fields = "y", swap = "py" }
new_pz = { fields = "z", swap = "pz" }
new_ux = { fields = "vx", swap = "ux" }
new_uy = { fields = "vy", swap = "uy" }
new_uz = { fields = "vz", swap = "uz" }
mass = { fields = "m" }

[[pass]]
entry = "N_Body_Simulation_GPU"
group = "block"
shared = "32 * block"
args = ["px", "py", "pz", "ux", "uy", "uz", "new_px", "new_py", "new_pz", "new_ux", "new_uy", "new_uz",
        "mass", "padded", "dt", "eps2"]
)toml";

constexpr const char* warp_manifest = R"toml(name = "third-party-cuda-warp"
kind = "cuda"
inspect_n = 600  # Larger N takes the same code path.
source = "source.txt"
pad = 128
pad_with = "far"

[contract]
precision = "f64"
root_precision = "f32"
deterministic = true
fixed_G = 1
fixed_eps2 = 0
sign = "repulsive"

[parameters]
accx = "out_x"
accy = "out_y"
accz = "out_z"

[buffers]
px = { fields = "x" }
py = { fields = "y" }
pz = { fields = "z" }
mass = { fields = "m" }
out_x = { fields = "ax" }
out_y = { fields = "ay" }
out_z = { fields = "az" }

[[pass]]
entry = "computeForces"
group = 128
args = ["padded", "px", "py", "pz", "mass"]
)toml";

/// Replaces two headers that the source includes and that are unavailable. A task is a warp, and a block has
/// four warps.
constexpr const char* warp_prelude = R"(using real = double;
#define programCount 32
#define programIndex int(threadIdx.x % 32)
#define warpIdx int(threadIdx.x / 32)
#define taskIndex int(4 * blockIdx.x + warpIdx)
#define taskCount int(4 * gridDim.x)
)";

}  // namespace

std::optional<KernelText> load_third_party_kernel(ThirdPartyCudaKernel kernel_id) {
  const bool is_tiled = kernel_id == ThirdPartyCudaKernel::tiled_double;
  const auto file_text = read_third_party_source(is_tiled ? "cuda_tiled_double.cu" : "cuda_warp_mixed.cu");
  if (!file_text) return std::nullopt;
  if (is_tiled) return KernelText{tiled_manifest, extract_suffix(*file_text, "#include")};
  std::string source =
      warp_prelude + extract_between(*file_text, "\"cuda_helpers.cuh\"", "__global__\nvoid updatePositions");
  source = replace_text(source, "shmem[0][programIndex] =", "__syncwarp(); shmem[0][programIndex] =");
  source = replace_text(source, "#pragma unroll 1", "__syncwarp();\n#pragma unroll 1");
  return KernelText{warp_manifest, source};
}

}  // namespace plumbline::test
