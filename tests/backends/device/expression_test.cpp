#include "backends/device/expression.hpp"

#include <gmock/gmock.h>

#include "support/errors.hpp"

namespace plumbline::test {
namespace {

using namespace backends::device;
using testing::HasSubstr;
using testing::ThrowsMessage;

VariableValues make_values(double body_count) {
  VariableValues values;
  values[Variable::body_count] = body_count;
  return values;
}

double evaluate_text(std::string_view text, double body_count = 0) {
  return Expression::parse_text(text, "kernel.toml:1").compute_value(make_values(body_count));
}

TEST(Expression, FollowsCOperatorPrecedence) {
  EXPECT_EQ(evaluate_text("2 + 3 * 4 - 10 / 4"), 11.5);
  EXPECT_EQ(evaluate_text("8 - 2 - 1"), 5);
  EXPECT_EQ(evaluate_text("-(1 + 2) * 7 % 4"), -1);
  EXPECT_EQ(evaluate_text("1 < 2 && !(3 <= 2) || 0"), 1);
  EXPECT_EQ(evaluate_text("n < 10 ? 1 : n < 100 ? 2 : 3", 50), 2);
}

TEST(Expression, EvaluatesBuiltinFunctions) {
  EXPECT_EQ(evaluate_text("ceil(n / 256)", 257), 2);
  EXPECT_EQ(evaluate_text("round_up(n, 64)", 65), 128);
  EXPECT_EQ(evaluate_text("clamp(pow(2, floor(log2(n))), 1, max(8, min(4, 2)))", 100), 8);
}

TEST(Expression, InfersTypeFromVariableCategories) {
  const auto infer_text_type = [](std::string_view text) {
    return Expression::parse_text(text, "kernel.toml:1").infer_type(Scalar::f32);
  };

  EXPECT_EQ(infer_text_type("n + padded + units + gpu + want_potential + k + step + i"), Scalar::i32);
  EXPECT_EQ(infer_text_type("eps > 0 ? 1 : 2"), Scalar::i32);
  EXPECT_EQ(infer_text_type("u16(n)"), Scalar::u16);
  for (const char* name : {"G", "eps", "eps2", "theta", "dt", "damping", "m", "x", "vz", "ax", "potential"}) {
    EXPECT_EQ(infer_text_type(name), Scalar::f32) << name;
  }
}

TEST(Expression, SyntaxErrorMessagesGiveCause) {
  const std::vector<std::pair<std::string, std::string>> test_cases{
      {"ceil(n / 256", "is missing ')' at the end"},
      {"eps_2", "did you mean 'eps2'"},
      {"ciel(n)", "did you mean 'ceil'"},
      {"min(1)", "with 1 argument(s); expected 2"},
      {"1,5", "trailing text ',5'"},
      {"2 * u32(n)", "u32(...) must enclose the whole expression"},
      {"?", "is a placeholder"},
      {std::string(2000, '('), "nested more than 64 levels deep"},
      {std::string(5000, '1'), "expected at most 4096"},
  };

  for (const auto& [text, expected_message] : test_cases) {
    EXPECT_THAT([&] { evaluate_text(text); }, ThrowsMessage<InputError>(HasSubstr(expected_message))) << text;
  }
}

TEST(Expression, FractionalCountIsRejected) {
  const Expression expression = Expression::parse_text("n / 2", "kernel.toml:1");

  EXPECT_THAT([&] { expression.compute_count(make_values(3)); },
              ThrowsMessage<InputError>(HasSubstr("kernel.toml:1: 'n / 2' is 1.5 at n = 3")));
}

}  // namespace
}  // namespace plumbline::test
