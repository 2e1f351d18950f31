#include "model/contract.hpp"

#include <gmock/gmock.h>

#include "support/errors.hpp"

namespace plumbline {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Property;
using testing::ThrowsMessage;

TEST(Contract, ListsEntriesThatDifferFromBase) {
  const Contract base{.potential = true};
  const Contract changed{.potential = true, .fixed_g = 0.5, .sign = ForceSign::repulsive};

  EXPECT_THAT(list_contract_entries(changed, base),
              ElementsAre(Property(&ContractEntry::format_line, "fixed_G = 0.5"),
                          Property(&ContractEntry::format_line, "sign = \"repulsive\"")));
}

TEST(Contract, OutOfRangeErrorGivesValueAndRule) {
  EXPECT_THAT([] { validate_contract({.rsqrt_ulps = -1}); },
              ThrowsMessage<InputError>("rsqrt_ulps = -1; expected a finite value > 0"));
}

TEST(Contract, RejectsContradictoryKeys) {
  const auto throws_with = [](const char* text) { return ThrowsMessage<InputError>(HasSubstr(text)); };

  EXPECT_THAT([] { validate_contract({.theta = 0.5}); }, throws_with("requires method"));
  EXPECT_THAT([] { validate_contract({.n_multiple = 64, .n_max = 63}); },
              throws_with("no multiple of n_multiple = 64"));
  EXPECT_THAT([] { validate_contract({.needs_softening = true, .fixed_eps2 = 0}); },
              throws_with("contradicts"));
  EXPECT_THAT([] { validate_contract({.damping = 0.9}); }, throws_with("requires a scheme"));
}

TEST(Contract, SinglePrecisionRsqrtScalesRoundoffCount) {
  EXPECT_EQ(count_acceleration_roundoffs({}), 29);
  EXPECT_EQ(count_acceleration_roundoffs({.root_precision = Precision::f32}), 17 + 3 * 4.5 * 0x1p29);
}

}  // namespace
}  // namespace plumbline
