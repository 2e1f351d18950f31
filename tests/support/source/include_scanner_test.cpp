#include "support/source/include_scanner.hpp"

#include <gmock/gmock.h>

#include "plumbline/core/random.hpp"
#include "tests/fixtures/directories.hpp"

namespace plumbline::test {
namespace {

using testing::ElementsAre;

std::vector<std::string_view> list_header_names(std::string_view source) {
  std::vector<std::string_view> names;
  for (const Directive& directive : scan_directives(source)) {
    if (!directive.header_name.empty()) names.push_back(directive.header_name);
  }
  return names;
}

TEST(IncludeScanner, ParsesBothDelimitersAfterWhitespaceCommentsAndByteOrderMark) {
  EXPECT_THAT(list_header_names(
                  "\xEF\xBB\xBF#include \"a.h\"\r\n \t# include<b//c d.h>\n/* */ #include \"e.h\" // f"),
              ElementsAre("a.h", "b//c d.h", "e.h"));
}

TEST(IncludeScanner, IgnoresCommentsStringsAndMacroNames) {
  EXPECT_THAT(list_header_names("// #include <a>\n/*\n#include <b>\n*/\nR\"(\n#include <c>\n)\"\n"
                                "x #include <d>\n#include MACRO\n#include\n<e>"),
              ElementsAre());
}

TEST(IncludeScanner, FindsTransitiveIncludesOnceInEverySearchDirectory) {
  const TemporaryDirectory directory;
  const auto main_path = directory.write("main.c", "#include \"a.h\"\n#include <stdio.h>\n");
  const auto local_path = directory.write("a.h", "#include \"a.h\"\n");
  const auto shadowed_path = directory.write("lib/a.h", "// carriage return\r#include \"b.h\"");
  const auto nested_path = directory.write("lib/b.h", "#include \"../main.c\"\n");

  EXPECT_THAT(collect_transitive_includes({main_path}, {directory.path() / "lib"}),
              ElementsAre(main_path, local_path, shadowed_path, nested_path));
}

TEST(IncludeScanner, AcceptsArbitraryBytes) {
  const TemporaryDirectory directory;
  const std::vector<std::string> fragments{
      "#include", "#",   "\"", "<", ">",        "\n", "\r",   "\\",
      "/*",       "R\"", "(",  "'", "\xFF\xFE", "/",  {'\0'}, std::string(5000, 'a')};
  Random random(1);

  for (int index = 0; index < 2000; ++index) {
    std::string source;
    for (int length = 0; length < 8; ++length) source += fragments[random.sample_index(fragments.size())];
    EXPECT_THAT(find_included_files(source, {directory.path()}), ElementsAre());
  }
}

TEST(DependencyFile, UnescapesPrerequisites) {
  EXPECT_THAT(parse_make_prerequisites("a.o: a.c my\\ file.h \\\n b\\#$$.h\n"),
              ElementsAre("a.c", "my file.h", "b#$.h"));
}

}  // namespace
}  // namespace plumbline::test
