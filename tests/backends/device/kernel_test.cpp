#include "backends/device/kernel.hpp"

#include <cmath>

#include "model/poison.hpp"
#include "tests/backends/device/fake_device.hpp"
#include "tests/backends/device/fixture/device_test.hpp"

namespace plumbline::test {
namespace {

using device::Scalar;
using testing::ElementsAre;
using FaultKind = KernelFault::Kind;

class DeviceKernel : public DeviceTest, protected FakeDeviceState {
 protected:
  std::unique_ptr<Kernel> open_fake_kernel(const std::string& manifest_keys,
                                           const std::string& contract_keys = "") {
    kernel_text.manifest =
        "name = 'fake'\nkind = 'gen'\nsource = 'source.txt'\ncontract = { precision = 'f32'" + contract_keys +
        " }\n" + manifest_keys;
    return device::make_kernel(write_and_read_manifest(), [&state = static_cast<FakeDeviceState&>(*this)] {
      return std::make_unique<FakeDevice>(state);
    });
  }

  /// A kernel with the buffers `in` and `out` and one pass.
  std::unique_ptr<Kernel> open_force_kernel(const std::string& pass_keys = "args = ['in', 'out']",
                                            const std::string& manifest_keys = "") {
    return open_fake_kernel(manifest_keys +
                            "\nbuffers.in.fields = 'x y z m'\nbuffers.out.fields = 'ax ay az'\n[[pass]]\n" +
                            pass_keys);
  }

  /// A kernel whose step adds 1 to x and to vx of the first body.
  std::unique_ptr<Kernel> open_step_kernel(const std::string& new_position_buffer) {
    run_kernel = [this] {
      std::copy_n(get_buffer(0), 3, get_buffer(1));
      get_buffer(1)[0] += 1;
      get_buffer(2)[0] += 1;
    };
    return open_fake_kernel(
        "buffers.old.fields = 'x y z m'\nbuffers.v = { fields = 'vx vy vz', role = 'updated' }\n"
        "buffers.new = " +
            new_position_buffer + "\n[[pass]]\nargs = ['old', 'new', 'v']",
        ", scheme = 'kick-drift'");
  }
};

TEST_F(DeviceKernel, SanitizerSizeGrowsIfDefaultFitsInOneGroup) {
  const std::string pass_keys = "args = ['in', 'out']\ngroup = ";

  EXPECT_EQ(open_force_kernel(pass_keys + "256")->get_info().sanitizer_body_count, 0);
  EXPECT_EQ(open_force_kernel(pass_keys + "1024")->get_info().sanitizer_body_count, 1025);
  EXPECT_EQ(open_force_kernel(pass_keys + "1024", "inspect_n = 3000")->get_info().sanitizer_body_count, 3000);
}

TEST_F(DeviceKernel, PacksHeaderAndExpressionsInStructOfArraysLayout) {
  std::vector<float> contents;
  run_kernel = [&] { contents.assign(get_buffer(0), get_buffer(0) + 10); };

  open_force_kernel(
      "args = ['planes', 'out']",
      "pad = 4\nbuffers.planes = { values = 'f32(n) eps', fields = 'x G*m', layout = 'planes' }")
      ->compute_forces(make_collinear_problem(3));

  EXPECT_THAT(contents, ElementsAre(3, 0.5, 0, 1, 2, 0, 2, 4, 6, 0));
}

TEST_F(DeviceKernel, FarPaddingIsMasslessAndAtDistinctPositions) {
  std::vector<float> contents;
  run_kernel = [&] { contents.assign(get_buffer(0), get_buffer(0) + 16); };

  open_force_kernel("args = ['in', 'out']", "pad = 4\npad_with = 'far'")
      ->compute_forces(make_collinear_problem(2));

  EXPECT_GT(contents[8], 1);
  EXPECT_GT(contents[12], contents[8]);
  EXPECT_EQ(contents[11], 0);
}

TEST_F(DeviceKernel, DistinguishesUnwrittenOutputFromUninitializedSum) {
  run_kernel = [&] {
    get_buffer(1)[0] = 7;
    get_buffer(1)[1] += 1;
  };

  const Vec3 acceleration = open_force_kernel()->compute_forces(make_collinear_problem(1)).acceleration[0];

  EXPECT_EQ(acceleration.x, 7);
  EXPECT_TRUE(is_uninitialized_sum(acceleration.y));
  EXPECT_TRUE(is_unwritten(acceleration.z));
}

TEST_F(DeviceKernel, DetectsWritesBeforeAndAfterBuffer) {
  const auto kernel = open_force_kernel("args = ['in', 'out', 'big']", "buffers.big.count = 100000");
  const auto capture_fault = [&](std::function<void()> kernel_body) {
    run_kernel = std::move(kernel_body);
    return capture_fault_message(FaultKind::out_of_bounds,
                                 [&] { kernel->compute_forces(make_collinear_problem(2)); });
  };

  EXPECT_THAT(capture_fault([&] { get_buffer(1)[6] = get_buffer(0)[8]; }),
              HasSubstr("past the end of buffer 'out', at index 2 of 2"));
  EXPECT_THAT(capture_fault([&] { get_buffer(1)[6] += 1; }), HasSubstr("past the end of buffer 'out'"));
  EXPECT_THAT(capture_fault([&] { get_buffer(1)[-1] = 0; }), HasSubstr("before the start of buffer 'out'"));
  EXPECT_THAT(capture_fault([&] { get_buffer(0)[-1] = 0; }), HasSubstr("before the start of buffer 'in'"));
  EXPECT_THAT(capture_fault([&] { get_buffer(2)[100000] = 0; }), HasSubstr("past the end of buffer 'big'"));
}

TEST_F(DeviceKernel, OutOfBoundsReadReturnsNan) {
  run_kernel = [&] { get_buffer(1)[0] = 0 * get_buffer(0)[4]; };

  EXPECT_TRUE(std::isnan(open_force_kernel()->compute_forces(make_collinear_problem(1)).acceleration[0].x));
}

TEST_F(DeviceKernel, DetectsModifiedInput) {
  run_kernel = [&] { get_buffer(0)[7] = 0; };

  EXPECT_THAT(capture_fault_message(FaultKind::input_changed,
                                    [&] { open_force_kernel()->compute_forces(make_collinear_problem(2)); }),
              HasSubstr("input 'in', first at body 1"));
}

TEST_F(DeviceKernel, SwappedBuffersStayOnDeviceBetweenSteps) {
  const auto kernel = open_step_kernel("{ fields = 'x y z _', swap = 'old' }");

  const State state = kernel->advance_state(make_collinear_problem(1), {.dt = 1, .step_count = 4});

  EXPECT_EQ(state.bodies[0], (Body{.position = {4, 1, 0}, .velocity = {4, 0.5, 0}, .mass = 1}));
  EXPECT_EQ(allocation_count, 1);
}

TEST_F(DeviceKernel, OutputWithoutSwapIsRepackedOnHostBetweenSteps) {
  const auto kernel = open_step_kernel("{ fields = 'x y z', role = 'output' }");

  const State state = kernel->advance_state(make_collinear_problem(1), {.dt = 1, .step_count = 3});

  EXPECT_EQ(state.bodies[0].position.x, 3);
}

TEST_F(DeviceKernel, UnwrittenMassIsPoisoned) {
  const auto kernel = open_step_kernel("{ fields = 'x y z m', swap = 'old' }");

  EXPECT_TRUE(is_unwritten(kernel->advance_state(make_collinear_problem(1), {.dt = 1}).bodies[0].mass));
}

TEST_F(DeviceKernel, ZeroedBufferIsResetPerStepAndAccumulatingBufferPerCall) {
  std::vector<float> observed_values;
  run_kernel = [&] {
    observed_values.insert(observed_values.end(), {get_buffer(0)[0]++, get_buffer(1)[0]++});
  };
  const auto kernel = open_fake_kernel(
      "[buffers]\na.role = 'zeroed'\nb.role = 'accumulating'\nv = { fields = 'vx vy vz', role = 'updated' }\n"
      "[[pass]]\nargs = ['a', 'b', 'v']\nruns = ['start', 'step']",
      ", scheme = 'kick'");

  kernel->advance_state(make_collinear_problem(1), {.dt = 1, .step_count = 2});

  EXPECT_THAT(observed_values, ElementsAre(0, 0, 0, 1, 0, 2));
}

TEST_F(DeviceKernel, RepeatedPassReceivesRepeatIndex) {
  std::vector<double> argument_values;
  run_kernel = [&] { argument_values.push_back(load_value(1, Scalar::i32)); };

  open_force_kernel(
      "args = ['out', '10 * k']\nrepeat = 'n'\nwhen = 'k != 1'\nthreads = ['n', 'units']\ngroup = 2")
      ->compute_forces(make_collinear_problem(3));

  EXPECT_THAT(argument_values, ElementsAre(0, 20));
  EXPECT_EQ(last_launch.group_counts, (device::Extent{2, 3, 1}));
}

TEST_F(DeviceKernel, CompilesOncePerMacroValue) {
  const auto kernel = open_force_kernel("args = ['out']", "defines.N = '{n}'\ninspect_n = 600");

  for (const std::size_t body_count : {1, 2, 1, 2})
    kernel->compute_forces(make_collinear_problem(body_count));

  ASSERT_EQ(builds.size(), 2);
  EXPECT_THAT(builds[1].defines, ElementsAre(testing::Pair("N", "2")));
}

TEST_F(DeviceKernel, BufferIsPassedByValueToStructParameter) {
  kernel_signature.arguments = {{.kind = device::KernelParameter::Kind::buffer}, {.size = 16}};

  open_force_kernel("args = ['out', 'settings']", "buffers.settings.values = 'n f64(G)'")
      ->compute_forces(make_collinear_problem(3));

  EXPECT_EQ(load_value(1, Scalar::i32), 3);
  EXPECT_EQ(load_value(1, Scalar::f64, 8), 2);
}

TEST_F(DeviceKernel, OversizedBufferIsDeviceLimitError) {
  const auto kernel = open_force_kernel("args = ['out']", "buffers.huge.count = '1 + (n - 1) * pow(2, 40)'");

  EXPECT_THROW(kernel->compute_forces(make_collinear_problem(2)), DeviceLimitError);
}

TEST_F(DeviceKernel, OversizedSuperlinearBufferIsApiLimitError) {
  for (const std::string count : {"pow(n, 40)", "1 + (n - 1) * n * pow(2, 40)"}) {
    const auto kernel = open_force_kernel("args = ['out']", "buffers.huge.count = '" + count + "'");

    EXPECT_THROW(kernel->compute_forces(make_collinear_problem(2)), ApiLimitError) << count;
  }
}

TEST_F(DeviceKernel, InvalidLaunchShapeIsApiLimitError) {
  for (const std::string launch_keys :
       {"group = 'pow(n, 20)'", "threads = 'pow(n, 40)'", "repeat = 'pow(n, 30)'"}) {
    const auto kernel = open_force_kernel("args = ['out']\n" + launch_keys, "inspect_n = 600");

    EXPECT_THROW(kernel->compute_forces(make_collinear_problem(2)), ApiLimitError) << launch_keys;
  }
}

}  // namespace
}  // namespace plumbline::test
