#include "backends/device/kernel_config.hpp"

#include "tests/backends/device/fixture/device_test.hpp"

namespace plumbline::test {
namespace {

using namespace backends::device;

class KernelConfig : public DeviceTest {
 protected:
  /// Reads the manifest of the GLSL example after one replacement.
  DeviceKernelConfig read_edited_config(const std::string& old_text, const std::string& new_text) {
    kernel_text = read_example_kernel(backends::BackendKind::glsl);
    edit_manifest(old_text, new_text);
    return read_kernel_config(write_and_read_manifest());
  }
};

TEST_F(KernelConfig, FieldsHaveCStructLayout) {
  const DeviceKernelConfig config =
      read_edited_config("[buffers]", "[buffers]\nmixed = { fields = 'x, f64(y), u16(i), z@24' }");

  const BufferConfig& buffer = config.buffers.front();
  std::vector<std::size_t> offsets(buffer.fields.size());
  std::ranges::transform(buffer.fields, offsets.begin(), &RecordField::offset);
  EXPECT_THAT(offsets, testing::ElementsAre(0, 8, 16, 24));
  EXPECT_EQ(buffer.stride, 32);
}

TEST_F(KernelConfig, MacroExpressionsBecomeExactLiterals) {
  const DeviceKernelConfig config =
      read_edited_config("TILE = 64", "TILE = 64\nA = '{2 * TILE} {eps2} {f64(eps2)} {u32(n)} {{x}}'");
  VariableValues values;
  values[Variable::eps2] = 0.1;

  EXPECT_EQ(config.passes[0].defines.at("A").render_text(values),
            "128 1.00000001e-01f 1.0000000000000001e-01lf 0u {x}");
}

TEST_F(KernelConfig, ErrorMessagesGiveLocationAndCause) {
  const std::vector<InvalidManifestCase> test_cases{
      {"threads =", "thread =", "did you mean 'threads'"},
      {"swap = \"bodies\"", "swap = \"body\"", "swap = 'body'; expected the name of another buffer"},
      {"\"x y z m\", swap", "\"x y z\", swap", "need the same stride"},
      {", role = \"updated\"", "", "no buffer receives vx"},
      {"scheme = \"kick-drift\"", "", "no buffer receives ax"},
      {"\"velocities\"]", "\"velocity\"]", "did you mean 'velocities'"},
      {"threads = \"n\"", "threads = \"x\"", "only in the fields of a buffer"},
      {"threads = \"n\"", "threads = 1\ngroups = 1", "not both"},
      {"vz _", "vz _@4", "overlaps"},
      {"vz _", "vz step", "uses k or step"},
      {"vz _", "vz 2*ax", "applies arithmetic to an output"},
      {"[defines]", "[let]\na = 'b'\nb = 'a + 1'\n[defines]", "is cyclic"},
      {"[defines]", "[let]\nn = 4\n[defines]", "built-in name"},
      {"\"velocities\"]", "[\"velocities\", \"n\"]]", "which only CUDA supports"},
      {"[contract]", "[contract]\npotential = true", "no buffer receives potential"},
  };

  for (const auto& [old_text, new_text, expected_message] : test_cases) {
    EXPECT_THAT([&] { read_edited_config(old_text, new_text); },
                ThrowsMessage<InputError>(AllOf(HasSubstr("kernel.toml:"), HasSubstr(expected_message))))
        << new_text;
  }
}

TEST_F(KernelConfig, ExcessiveNameExpansionIsRejected) {
  std::string let_table = "[let]\nlong = '1";
  for (int index = 0; index < 2000; ++index) let_table += "+1";
  let_table += "'\n";
  for (int index = 0; index < 300; ++index) let_table += "a" + std::to_string(index) + " = 'long'\n";

  EXPECT_THAT([&] { read_edited_config("[defines]", let_table + "[defines]"); },
              ThrowsMessage<InputError>(HasSubstr("more than 1048576 operations")));
}

}  // namespace
}  // namespace plumbline::test
