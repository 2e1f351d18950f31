#include "tests/simulators/cuda/fixtures/cuda_fixtures.hpp"

namespace plumbline::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

using CudaEntryTable = CudaExample;

TEST_F(CudaEntryTable, PassesArgumentsAndSymbolsToTemplate) {
  const State state = open_example()->advance_state(make_two_body_problem(), {.dt = 0.5});

  EXPECT_EQ(state.bodies[0].velocity.x, 2);
  EXPECT_EQ(state.bodies[0].position.x, 1);
}

TEST_F(CudaEntryTable, PassesStructOfPointersByValue) {
  const StepParameters two_steps{.dt = 0.5, .step_count = 2};
  const Bodies expected = open_example()->advance_state(make_sphere_problem(3), two_steps).bodies;
  source = replace_text(source, "template <int Tile>\n__global__",
                        "struct State { int n; float4* moved; float* spare; float3* velocities; float dt; "
                        "};\ntemplate <int Tile>\n__global__");
  source = replace_text(source, "float4* moved, float3* velocities, int n, float dt) {",
                        "State state) { auto [n, moved, spare, velocities, dt] = state;");
  source.erase(source.find("void step("));
  manifest = replace_text(manifest, R"("moved", "velocities", "n", "dt")",
                          R"(["n", "moved", "_", "velocities", "dt"])");

  EXPECT_EQ(open_example()->advance_state(make_sphere_problem(3), two_steps).bodies, expected);
}

TEST_F(CudaEntryTable, RejectsArgumentsThatMismatchSignature) {
  manifest = replace_text(manifest, R"("n", "dt")", R"("n")");

  EXPECT_THAT([&] { open_example(); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("signature"), HasSubstr("float4 const*"))));
}

TEST_F(CudaEntryTable, RejectsUndeclaredEntry) {
  manifest = replace_text(manifest, "advance<64>", "advanse<64>");

  EXPECT_THAT([&] { open_example(); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("the manifest's entry"), HasSubstr("advanse"))));
}

TEST_F(CudaEntryTable, OversizedBlockExceedsApiLimit) {
  manifest = replace_text(manifest, "group = 64", "group = 2048");

  EXPECT_THAT([&] { open_example()->advance_state(make_sphere_problem(2), {.dt = 1}); },
              ThrowsMessage<ApiLimitError>(HasSubstr("threads")));
}

}  // namespace
}  // namespace plumbline::test
