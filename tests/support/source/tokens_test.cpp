#include <gmock/gmock.h>

#include "support/source/declarators.hpp"
#include "support/source/source_editor.hpp"
#include "support/source/token_sequence.hpp"

namespace plumbline::test {
namespace {

using testing::ElementsAre;

std::vector<std::string_view> list_token_texts(const TokenSequence& tokens) {
  std::vector<std::string_view> texts;
  for (const Token& token : tokens) texts.push_back(token.text);
  return texts;
}

std::vector<std::string_view> list_declared_names(std::string_view declaration) {
  const TokenSequence tokens(declaration);
  std::vector<std::string_view> names;
  for (const Declarator& declarator : parse_declarators(tokens, {0, tokens.size()})) {
    names.push_back(tokens[declarator.name_index]);
  }
  return names;
}

TEST(Lexer, SplitsLiteralsAndOperatorsAndSkipsComments) {
  const TokenSequence tokens(R"src(a<<=1.5e-3f/* b */>>"c\"//"++R"x(")x"::'\''// d)src");

  EXPECT_THAT(list_token_texts(tokens), ElementsAre("a", "<<=", "1.5e-3f", ">", ">", R"("c\"//")", "++",
                                                    R"src(R"x(")x")src", "::", R"('\'')"));
}

TEST(Lexer, DirectiveExtendsOverLineContinuations) {
  const TokenSequence tokens("a\n#define B \\\r\n  1\nc");

  EXPECT_THAT(list_token_texts(tokens.copy_without_directives()), ElementsAre("a", "c"));
  EXPECT_EQ(tokens.get_token(tokens.size() - 1).line, 4);
}

TEST(Lexer, UnterminatedConstructsEndWithSource) {
  for (const std::string_view source : {"\"a\\", "'", "R\"(a"}) {
    EXPECT_THAT(list_token_texts(TokenSequence(source)), ElementsAre(source));
  }
  EXPECT_THAT(list_token_texts(TokenSequence("a /*/")), ElementsAre("a"));
}

TEST(TokenSequence, SearchInScopeSkipsNestedBracketsAndStopsAtEnclosingBracket) {
  const TokenSequence tokens("( f ( a , b ) , c ) , d");

  EXPECT_EQ(tokens.find_in_scope(1, {","}), 7);
  EXPECT_EQ(tokens.find_in_scope(8, {","}), 9);
  EXPECT_EQ(tokens.find_in_scope(0, {";"}), tokens.size());
}

TEST(TokenSequence, SplitsAndJoinsRanges) {
  const TokenSequence tokens("p->x /* */ = 1;; { a; b; } c");

  std::vector<std::string> statements;
  for (const TokenRange range : tokens.split_range({0, tokens.size()}, ";"))
    statements.push_back(tokens.join_tokens(range));

  EXPECT_THAT(statements, ElementsAre("p->x = 1", "{ a; b; } c"));
}

TEST(SourceEditor, OrdersInsertionsByTokenAndIgnoresOutOfRangeTokens) {
  const std::string_view source = "a[b] /* c */ d e";
  const TokenSequence tokens(source);
  SourceEditor editor(source);

  editor.insert_before(tokens[3], ")");
  editor.insert_after(tokens[2], "1");
  editor.insert_after(tokens[2], "2");
  editor.erase_token(tokens[4]);
  editor.replace_token(tokens[5], "f");
  editor.insert_after(tokens[tokens.size()], "ignored");

  EXPECT_EQ(editor.apply_edits(), "a[b12)] /* c */   f");
}

TEST(Declarators, FindsNameInEachDeclarator) {
  EXPECT_THAT(list_declared_names("const float a, *b = f(x, y), c[N], d = x < y, e"),
              ElementsAre("a", "b", "c", "d", "e"));
  EXPECT_THAT(list_declared_names("Pair<int, Vector<float>> a __attribute__((aligned(N))), (*b)[4]"),
              ElementsAre("a", "b"));
  EXPECT_THAT(list_declared_names(", 1,"), ElementsAre(""));
}

}  // namespace
}  // namespace plumbline::test
