#include "support/text.hpp"

#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "support/text_decoding.hpp"

namespace plumbline {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

TEST(Text, SanitizingRemovesControlCharactersAndInvalidUtf8) {
  EXPECT_EQ(sanitize_text("a\x1b\r\xff\xef\xbf\xbe\té\n"), "a\té\n");
}

TEST(Text, ShellQuotingEscapesSingleQuotes) {
  EXPECT_EQ(quote_shell_argument("it's $x"), "'it'\\''s $x'");
  EXPECT_EQ(quote_shell_argument(""), "''");
  EXPECT_EQ(quote_shell_argument("a/b.toml"), "a/b.toml");
}

TEST(Text, DurationRoundsUpIntoNextUnit) { EXPECT_EQ(format_duration(0.00099996), "1 ms"); }

TEST(Text, SplittingKeepsEmptyFieldsButNotFinalEmptyLine) {
  EXPECT_THAT(split_text("a,,b,", ','), ElementsAre("a", "", "b", ""));
  EXPECT_THAT(split_lines("a\n\nb\n"), ElementsAre("a", "", "b"));
  EXPECT_THAT(split_lines(""), IsEmpty());
}

TEST(TextDecoding, RemovesByteOrderMarkAndRejectsUtf16) {
  EXPECT_EQ(decode_text("\xEF\xBB\xBFx", "a.csv"), "x");
  EXPECT_THAT([] { decode_text("\xFF\xFEx", "a.csv"); },
              ThrowsMessage<InputError>(HasSubstr("a.csv is encoded as UTF-16")));
}

TEST(TextDecoding, ParseNumberRejectsTrailingTextAndOverflow) {
  EXPECT_EQ(parse_number<int>("ff", 16), 255);
  EXPECT_EQ(parse_number<int>("12x"), std::nullopt);
  EXPECT_EQ(parse_number<unsigned char>("256"), std::nullopt);
}

}  // namespace
}  // namespace plumbline
