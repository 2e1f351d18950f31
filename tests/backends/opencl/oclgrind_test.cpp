#include "tests/backends/device/fixture/device_test.hpp"

namespace plumbline::test {
namespace {

using FaultKind = KernelFault::Kind;

/// One more than the example's group size.
constexpr std::size_t body_count = 65;

class Oclgrind : public DeviceTest {
 protected:
  Oclgrind() : DeviceTest(read_example_kernel(backends::BackendKind::opencl)) {}
};

TEST_F(Oclgrind, AcceptsCorrectKernel) {
  EXPECT_EQ(open_kernel()->run_sanitizer(make_collinear_problem(body_count), 1, false), "Oclgrind");
}

TEST_F(Oclgrind, DetectsRaceWithoutEitherBarrier) {
  const std::string correct_source = kernel_text.source;
  for (const std::size_t barrier_index : {0, 1}) {
    kernel_text.source = replace_text(correct_source, "barrier(CLK_LOCAL_MEM_FENCE);", "", barrier_index);

    EXPECT_THAT(capture_sanitizer_fault(FaultKind::race, body_count),
                AllOf(HasSubstr("data race in local memory at"), HasSubstr("source.txt:11"),
                      HasSubstr("source.txt:15")));
  }
}

TEST_F(Oclgrind, DetectsRaceInInPlaceUpdate) {
  edit_source("const float4* bodies", "float4* bodies");
  edit_source("field[i] = G * sum;", "bodies[i].xyz += sum.xyz;");

  EXPECT_THAT(capture_sanitizer_fault(FaultKind::race, body_count), HasSubstr("data race in global memory"));
}

TEST_F(Oclgrind, DetectsReturnBeforeBarrier) {
  edit_source("float4 sum", "if (i >= n) return; float4 sum");

  EXPECT_THAT(capture_sanitizer_fault(FaultKind::barrier, body_count), HasSubstr("reach the same barrier"));
}

TEST_F(Oclgrind, DetectsOutOfBoundsReadOfUnusedValue) {
  edit_source("min(i, n - 1)", "i");

  EXPECT_THAT(capture_sanitizer_fault(FaultKind::out_of_bounds, body_count),
              AllOf(HasSubstr("invalid read"), HasSubstr("source.txt:7")));
}

TEST_F(Oclgrind, AcceptsCompareAndSwapLoop) {
  edit_manifest("potential\" }", "potential\", role = \"accumulating\" }");
  edit_source("if (i < n) field[i] = G * sum;", R"(
      volatile __global uint* total = (volatile __global uint*)field;
      for (uint old = *total; atomic_cmpxchg(total, old, as_uint(as_float(old) + sum.x)) != old;) old = *total;)");

  EXPECT_EQ(capture_sanitizer_fault(FaultKind::race, body_count), no_fault);
}

}  // namespace
}  // namespace plumbline::test
