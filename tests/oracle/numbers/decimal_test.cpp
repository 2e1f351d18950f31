#include "oracle/numbers/decimal.hpp"

#include "plumbline/core/random.hpp"
#include "tests/oracle/fixtures.hpp"

namespace plumbline::oracle {
namespace {

using Traits = NumberTraits<DoubleDouble>;

TEST(OracleDecimal, RoundsToExponentOrDigitCount) {
  const DoubleDouble two_thirds = DoubleDouble(2) / 3;

  EXPECT_EQ(format_decimal(two_thirds, min_decimal_exponent, 28), "6.666666666666666666666666667e-01");
  EXPECT_EQ(format_decimal(-two_thirds, -3, 28), "-6.67e-01");
  EXPECT_EQ(format_decimal(two_thirds, 0, 28), "1e+00");
  EXPECT_EQ(format_decimal(two_thirds, 1, 28), "0");
  EXPECT_EQ(format_decimal(DoubleDouble(9.9996), min_decimal_exponent, 4), "1.000e+01");
}

TEST(OracleDecimal, TextRoundTripsAtAnyMagnitude) {
  Random random(3);
  for (int iteration = 0; iteration < 2000; ++iteration) {
    const std::string text =
        format_decimal(DoubleDouble(random.sample_log_uniform(-900, 1000)) / 3, min_decimal_exponent, 28);

    EXPECT_EQ(format_decimal(Traits::parse_text(text), min_decimal_exponent, 28), text);
  }
}

TEST(OracleDecimal, RejectsMalformedOrNonFiniteText) {
  for (const char* text : {"", "-", ".", "1e", "1e+", "1.2.3", "nan", "1e999", "1e99999999999", "1 "}) {
    EXPECT_THAT([&] { Traits::parse_text(text); }, throws_input_error("is not a finite number")) << text;
  }
}

}  // namespace
}  // namespace plumbline::oracle
