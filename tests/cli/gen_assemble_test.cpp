#include <gmock/gmock.h>

#include <array>
#include <cstdint>

#include "tests/fixtures/directories.hpp"
#include "tests/fixtures/program.hpp"

namespace plumbline {
namespace {

TEST(GenAssembleCommand, WritesMachineCodeAndPreservesFilesAfterError) {
  // An empty program saves r0 and ends the thread.
  constexpr std::array<std::uint32_t, 8> expected_code{0x00600001, 0x2fe00021, 0x008d0000, 0x00000000,
                                                       0x07800031, 0x20000c20, 0x00000fe0, 0x82000010};
  const test::TemporaryDirectory directory;
  directory.write("valid.gen", "begin: end");
  directory.write("invalid.gen", "begin:\n sin(8) r1.f, r2.f\nend");
  const auto run_assembler = [&](const char* source_path, const char* output_path) {
    return test::run_plumbline({"gen", "assemble", source_path, "--out", output_path}, directory.path());
  };

  EXPECT_EQ(run_assembler("valid.gen", "k.bin").exit_status, 0);
  const ProcessResult error_result = run_assembler("invalid.gen", "k.bin");

  EXPECT_EQ(error_result.exit_status, 2);
  EXPECT_THAT(error_result.standard_error, testing::HasSubstr("invalid.gen:2:2: instruction 'sin'"));
  EXPECT_EQ(directory.read("k.bin"),
            std::string(reinterpret_cast<const char*>(expected_code.data()), sizeof expected_code));
  EXPECT_EQ(run_assembler("valid.gen", "./valid.gen").exit_status, 2);
}

}  // namespace
}  // namespace plumbline
