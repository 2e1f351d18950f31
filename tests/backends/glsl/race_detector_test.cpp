#include "tests/backends/device/fixture/device_test.hpp"

namespace plumbline::test {
namespace {

using FaultKind = KernelFault::Kind;

/// Three work groups of the example shader.
constexpr std::size_t body_count = 130;

/// Code to insert into the example shader. The statements can use the invocation index `t`, and must assign
/// the values that they read to `result` so that the compiler does not remove them.
struct ShaderSnippet {
  std::string global_declarations;
  std::string main_statements;
};

class ShaderRaceDetector : public DeviceTest {
 protected:
  ShaderRaceDetector() : DeviceTest(read_example_kernel(backends::BackendKind::glsl)) {}

  std::string capture_snippet_fault(const ShaderSnippet& snippet, FaultKind expected_kind = FaultKind::race) {
    kernel_text = read_example_kernel(backends::BackendKind::glsl);
    edit_source("void main() {",
                snippet.global_declarations +
                    "\nvoid main() {\nuint t = gl_LocalInvocationIndex; float result = 0.0;\n" +
                    snippet.main_statements);
    edit_source("vec3(0)", "vec3(result)");
    return capture_sanitizer_fault(expected_kind, body_count);
  }
};

TEST_F(ShaderRaceDetector, DetectsRaceWithoutEitherBarrier) {
  const std::string correct_source = kernel_text.source;
  EXPECT_EQ(capture_sanitizer_fault(FaultKind::race, body_count), no_fault);
  for (const std::size_t barrier_index : {0, 1}) {
    kernel_text.source = replace_text(correct_source, "barrier();", "memoryBarrierShared();", barrier_index);

    EXPECT_THAT(capture_sanitizer_fault(FaultKind::race, body_count),
                AllOf(HasSubstr("data race in shared memory"), HasSubstr("source.txt:20"),
                      HasSubstr("source.txt:23")));
  }
}

TEST_F(ShaderRaceDetector, DetectsRacesRegardlessOfSchedule) {
  const std::vector<std::pair<ShaderSnippet, std::string>> test_cases{
      {{"shared float scale;", "if (t == 0u) scale = G; result = scale;"}, "writes scale[0]"},
      {{"shared float a[64];", "a[t] = G; result = a[t ^ 1u];"}, "writes a[0]"},
      {{"shared highp float[64] b, a;", "a[t] = G; result = a[t ^ 1u];"}, "writes a[0]"},
      {{"struct S { float a; }; shared float a[64];", "a[t] = G; result = a[0];"}, "writes a[0]"},
      {{"shared uint count;", "if (t == 0u) count = 0u; atomicAdd(count, 1u);"}, "writes count[0]"},
      {{"struct S { vec3 p; }; shared S s[2][64];\n#define AT(k) s[1][k]",
        "s[1][t].p = vec3(G); result = AT(0).p.x;"},
       "writes s[1]"},
  };

  for (const auto& [snippet, expected_message] : test_cases) {
    EXPECT_THAT(capture_snippet_fault(snippet), HasSubstr(expected_message));
  }
}

TEST_F(ShaderRaceDetector, HasNoFalsePositives) {
  const std::vector<ShaderSnippet> race_free_snippets{
      {"shared float a, b[2];", "a = G; result = a;"},
      {"shared vec2 a[64];", "a[t].x = G; barrier(); a[t].y = a[t ^ 1u].x; result = a[t].y;"},
      {"shared float a[2][64];", "a[0][t] = G; barrier(); a[1][t] = a[0][63u - t]; result = a[1][t];"},
      {"shared uint count;",
       "if (t == 0u) count = 0u; barrier(); atomicAdd(count, 1u); barrier(); result = float(count);"},
      {"shared float a[64]; float f(float a[1]) { a[0] += 1.0; return a[0]; }", "result = f(float[1](G));"},
      {"shared float a[128];", "uint k = 2u * t; a[k++] = G; a[k++] = G; result = a[k - 1u];"},
      {"shared float a[64];\n#define PUT(slot) slot = G", "PUT(a[t]); barrier(); result = a[0];"},
      {"shared float a[64]; shared uint j;", "a[t] = G; j = 1u; barrier(); result = a[j];"},
  };

  for (const ShaderSnippet& snippet : race_free_snippets) {
    EXPECT_EQ(capture_snippet_fault(snippet), no_fault) << snippet.main_statements;
  }
}

TEST_F(ShaderRaceDetector, DetectsOutOfBoundsSharedIndex) {
  EXPECT_THAT(
      capture_snippet_fault({"shared float a[32];", "a[t] = G; result = a[t];"}, FaultKind::out_of_bounds),
      HasSubstr("writes a[32]"));
}

TEST_F(ShaderRaceDetector, DetectsReturnBeforeBarrier) {
  EXPECT_THAT(capture_snippet_fault({"", "if (gl_GlobalInvocationID.x >= n) return;"}, FaultKind::barrier),
              HasSubstr("reach the same barrier"));
}

TEST_F(ShaderRaceDetector, DetectsRaceInInPlaceUpdate) {
  edit_manifest("new_bodies = { fields = \"x y z m\", swap = \"bodies\" }", "");
  edit_manifest("\"new_bodies\"", "'bodies'");
  edit_manifest("x y z m\"", "x y z m\", role = 'updated'");

  EXPECT_THAT(capture_sanitizer_fault(FaultKind::race, body_count),
              HasSubstr("data race between work groups"));
}

}  // namespace
}  // namespace plumbline::test
