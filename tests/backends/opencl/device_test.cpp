#include "tests/backends/device/fixture/device_test.hpp"

namespace plumbline::test {
namespace {

class OpenClDevice : public DeviceTest {
 protected:
  OpenClDevice() : DeviceTest(read_example_kernel(backends::BackendKind::opencl)) {}
};

TEST_F(OpenClDevice, TwoBodyFieldMatchesClosedForm) {
  Problem problem = make_collinear_problem(2);
  problem.law.eps2 = 0;
  problem.potential_requested = true;

  const Field field = open_kernel()->compute_forces(problem);

  // G = 2, and the masses 1 and 2 are at distance 1.
  EXPECT_EQ(field.acceleration[0], (Vec3{4, 0, 0}));
  EXPECT_EQ(field.potential[1], -2);
  EXPECT_GT(field.timing.seconds, field.timing.device_seconds);
}

TEST_F(OpenClDevice, CompileErrorGivesOriginalFileAndLine) {
  directory.write("my header.h", "// first line\nint broken = ;\n");
  kernel_text.source.insert(0, "#include \"my header.h\"\n");

  EXPECT_THAT([&] { open_kernel(); }, ThrowsMessage<InputError>(HasSubstr("my header.h:2:")));
}

TEST_F(OpenClDevice, ManifestThatContradictsSignatureIsRejected) {
  expect_manifests_rejected({
      {"\"forces\"", "\"force\"", "its kernels are: forces"},
      {"\"G\", ", "", "args has 5 items"},
      {"\"n\", \"G\"", "\"G\", \"n\"", "'G' does not match 'int n'"},
      {"[\"bodies\", \"field\"", "[\"field\", \"bodies\"", "no pass binds it to a writable parameter"},
      {"\"f32\"", "\"f64\"", "the buffer has type f64; expected f32"},
      {"x y z m", "x y z", "a record has 12 bytes and the kernel's element has 16"},
      {"local(64 * 16)", "n", "expected local(BYTES)"},
  });
}

TEST_F(OpenClDevice, UninitializedAccumulatorIsNan) {
  edit_source("sum = 0.0f", "sum");

  EXPECT_THAT(open_kernel()->compute_forces(make_collinear_problem(2)).acceleration[0].x, testing::IsNan());
}

TEST_F(OpenClDevice, UnwritablePoclCacheIsSystemError) {
  ASSERT_THAT(open_kernel()->get_info().driver, testing::StartsWith("Portable"));
  const backends::WorkerOptions full_disk_options{
      .device = "cpu",
      .wrapper_command = {"sh", "-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh"},
      .environment = {{"POCL_CACHE_DIR", directory.path() / "cache"}}};

  EXPECT_THAT([&] { backends::open_kernel(write_and_read_manifest(), full_disk_options); },
              ThrowsMessage<SystemError>(HasSubstr("cache")));
}

TEST_F(OpenClDevice, OversizedWorkGroupIsDeviceLimitError) {
  edit_manifest("group = 64", "group = 65536");

  EXPECT_THROW(open_kernel()->compute_forces(make_collinear_problem(2)), DeviceLimitError);
  EXPECT_THAT([&] { open_kernel()->compute_forces(make_collinear_problem(1)); },
              ThrowsMessage<UnsupportedFeatureError>(HasSubstr("the smallest size, N = 1")));
}

TEST_F(OpenClDevice, WorkGroupThatGrowsWithNIsApiLimitError) {
  edit_manifest("group = 64", "group = 'n'");

  EXPECT_THAT([&] { open_kernel()->compute_forces(make_collinear_problem(20000)); },
              ThrowsMessage<ApiLimitError>(HasSubstr("the work-group size grows with N")));
}

TEST_F(OpenClDevice, LocalMemoryThatGrowsWithNIsApiLimitError) {
  edit_manifest("local(64 * 16)", "local(1024 + (n - 1) * 1e6)");

  EXPECT_THAT([&] { open_kernel()->compute_forces(make_collinear_problem(1000)); },
              ThrowsMessage<ApiLimitError>(HasSubstr("the local memory of a work group grows with N")));
}

TEST_F(OpenClDevice, BufferAboveHostMemoryLimitIsRejectedOnOpen) {
  edit_manifest("[buffers]", "[buffers]\nhuge = { count = 2e9 }");

  EXPECT_THAT([&] { open_kernel(); }, ThrowsMessage<DeviceLimitError>(HasSubstr("7.5 GiB")));
}

}  // namespace
}  // namespace plumbline::test
