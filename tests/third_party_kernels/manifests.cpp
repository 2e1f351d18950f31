#include "tests/third_party_kernels/manifests.hpp"

#include "support/files.hpp"
#include "tests/fixtures/third_party_sources.hpp"

namespace plumbline::test {
namespace {

constexpr const char* opencl_manifest = R"(name = "third-party-opencl-v4v2"
kind = "opencl"
source = "source.txt"
pad = 4

[contract]
precision = "f32"
potential = true
deterministic = true
fixed_G = 1
needs_softening = true
self_potential = true

[buffers]
x = { fields = "x" }
y = { fields = "y" }
z = { fields = "z" }
m = { fields = "m" }
ax = { fields = "ax" }
ay = { fields = "ay" }
az = { fields = "az" }
pt = { fields = "potential" }

[[pass]]
entry = "grav3"
threads = "padded / 4"
args = ["x", "y", "z", "m", "ax", "ay", "az", "pt", "padded", "eps2"]
)";

constexpr const char* shader_manifest = R"(name = "third-party-glsl-direct"
kind = "glsl"
source = "source.txt"
pad = 16
pad_with = "far"

[contract]
precision = "f32"
scheme = "kick-drift"
deterministic = true
fixed_eps2 = 0
sign = "repulsive"

[buffers]
globals = { values = "n dt G" }
positions = { fields = "x y z m" }
velocities = { fields = "vx vy vz _" }
new_positions = { fields = "x y z _", swap = "positions" }
new_velocities = { fields = "vx vy vz _", swap = "velocities" }

[[pass]]
threads = "n"
args = ["globals", "positions", "velocities", "new_positions", "new_velocities"]
)";

}  // namespace

std::filesystem::path KernelText::write_files(const std::filesystem::path& directory) const {
  write_file(directory / "source.txt", source);
  write_file(directory / "kernel.toml", manifest);
  return directory / "kernel.toml";
}

std::optional<KernelText> load_third_party_kernel(ThirdPartyDeviceKernel kernel_id) {
  const bool is_opencl = kernel_id == ThirdPartyDeviceKernel::opencl_v4v2;
  const auto file_text = read_third_party_source(is_opencl ? "opencl_v4v2.cl" : "glsl_and_gen_nbody.cpp");
  if (!file_text) return std::nullopt;
  if (is_opencl) return KernelText{opencl_manifest, extract_suffix(*file_text, "#define")};
  if (kernel_id == ThirdPartyDeviceKernel::glsl_direct)
    return KernelText{shader_manifest, extract_macro_argument(*file_text, "NBODYGLSL = GLSL(")};
  KernelText kernel{
      replace_text(replace_text(shader_manifest, "glsl-direct", "glsl-shared"), "pad = 16", "pad = 256"),
      extract_macro_argument(*file_text, "NBODYGLSL_SM = GLSL(")};
  for (int barrier = 0; barrier < 2; ++barrier)
    kernel.source = replace_text(kernel.source, "memoryBarrierShared();", "barrier();");
  return kernel;
}

}  // namespace plumbline::test
