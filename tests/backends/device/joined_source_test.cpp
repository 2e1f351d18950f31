#include "backends/device/joined_source.hpp"

#include <gmock/gmock.h>

#include "support/source/include_scanner.hpp"
#include "tests/fixtures/directories.hpp"

namespace plumbline::test {
namespace {

using backends::device::JoinedSource;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(JoinedSource, Utf16SourceIsRejected) {
  const TemporaryDirectory directory;
  const auto path = directory.write("main.cl", std::string("\xFF\xFEk\0", 4));

  EXPECT_THAT([&] { JoinedSource({.sources = {path}}, ""); }, ThrowsMessage<InputError>(HasSubstr("UTF-16")));
}

TEST(JoinedSource, NulByteIsRejected) {
  const TemporaryDirectory directory;
  const auto path = directory.write("main.cl", std::string("//\0\n", 4));

  EXPECT_THAT([&] { JoinedSource({.sources = {path}}, ""); },
              ThrowsMessage<InputError>(HasSubstr("byte 2 is NUL")));
}

TEST(JoinedSource, KeepsVersionFirstAndMapsLinesToFiles) {
  const TemporaryDirectory directory;
  const auto header_path = directory.write("lib/a.h", "#pragma once\r\n#include \"a.h\"\r\nheader");
  const auto main_path = directory.write(
      "main.comp",
      "\xEF\xBB\xBF#version 450\r#include <a.h>\n#include \"a.h\"\n/*\n#include <a.h>\n*/ last\n");

  const JoinedSource source(
      {.sources = {main_path}, .includes = {directory.path() / "lib"}, .defines = {{"A", "1"}}}, "unused");

  EXPECT_EQ(source.get_text(), "#version 450\n#define A 1\nheader\n/*\n#include <a.h>\n*/ last\n");
  EXPECT_EQ(source.map_line_references("0:3 and 10:2 and 0:6", Regex(R"(\b0:([0-9]))")),
            header_path.string() + ":3 and 10:2 and " + main_path.string() + ":6");
}

TEST(JoinedSource, ExpandsSameFilesAsDependencyScan) {
  const TemporaryDirectory directory;
  const auto first_path = directory.write("a.h", "first");
  const auto second_path = directory.write("b c.h", "second");
  directory.write("unused.h", "unused");
  const auto main_path = directory.write(
      "main.cl", "/* */ #include \"a.h\"\r# /* */ include <b c.h>\n/*\n#include <unused.h>\n*/\n");

  EXPECT_EQ(JoinedSource({.sources = {main_path}}, "").get_text(),
            "\nfirst\nsecond\n/*\n#include <unused.h>\n*/\n");
  EXPECT_THAT(collect_transitive_includes({main_path}, {}),
              testing::ElementsAre(main_path, first_path, second_path));
}

}  // namespace
}  // namespace plumbline::test
