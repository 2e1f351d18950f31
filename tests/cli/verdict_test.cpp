#include "tests/cli/project.hpp"

namespace plumbline::test {
namespace {

using testing::AllOf;

using Verdict = ProjectTest;

TEST_F(Verdict, LaunchBeyondApiLimitFailsAndOffersNMax) {
  directory.write("k.toml", fmt::format(R"(name = "one-block"
kind = "cuda"
source = '{}'
contract.precision = "f32"
buffers = {{ b.fields = "x y z m", a.fields = "ax ay az _" }}
[[pass]]
entry = "forces"
groups = 1
group = "n"
args = ["b", "a", "n", "G", "eps2"]
)",
                                        get_source_path("tests/cli/one_block.cu").string()));

  EXPECT_THAT(run({"check", "k.toml", "--device", "simulated"}),
              AllOf(exits_with(1, "one-block: FAIL"), exits_with(1, "n_max = 1024")));
}

TEST_F(Verdict, ContractUnderWhichNoForceCanFailIsUninformative) {
  write_float_kernel("zeros.toml", "0 * m * r2", "n_max = 1");
  write_float_kernel("loose.toml", "1.3F * m / r2 / sqrtf(r2)", "n_max = 8\nrsqrt_ulps = 1e6");
  write_kernel("loose64.toml", {.contract = "rsqrt_ulps = 1e14", .n_max = 8});
  write_float_kernel("unbounded.toml", "", "n_max = 8\nrsqrt_ulps = 1e7");
  write_float_kernel("coarse.toml", "", "n_max = 2\nrsqrt_ulps = 4096");

  for (const char* manifest : {"zeros.toml", "loose.toml", "loose64.toml"}) {
    EXPECT_THAT(run({"check", manifest}), exits_with(77, "mine: UNINFORMATIVE  no force check")) << manifest;
  }
  EXPECT_THAT(run({"check", "coarse.toml", "zeros.toml"}), exits_with(77, "1 passed"));
  EXPECT_THAT(run({"check", "unbounded.toml"}), exits_with(2, "rsqrt_ulps = 10000000 allows"));
}

TEST_F(Verdict, LineStatesRestrictedAndLoosenedContract) {
  write_kernel("k.toml", {.contract = "rsqrt_ulps = 8", .n_max = 8});

  EXPECT_THAT(run({"check", "k.toml"}), exits_with(0, "N up to 8 (limits: rsqrt_ulps = 8; n_max = 8"));
}

TEST_F(Verdict, RequireVerdictSkipsOnlyForMissingDevice) {
  write_kernel("k.toml", {.n_max = 1});

  EXPECT_THAT(run({"check", "k.toml", "--require-verdict"}), exits_with(1, "a verdict is required"));
  EXPECT_THAT(run({"check", "k.toml", "--require-verdict"}, {{"TEST_UNAVAILABLE", "no card"}}),
              exits_with(77, "no card"));
}

}  // namespace
}  // namespace plumbline::test
