#include "workflows/baseline/contract_change.hpp"

#include <gmock/gmock.h>

#include "model/contract_text.hpp"

namespace plumbline::workflows {
namespace {

using Effect = ContractChange::Effect;

std::vector<Effect> list_effects(const Contract& before, const Contract& after) {
  std::vector<Effect> effects;
  for (const ContractChange& change : list_contract_changes(before, after)) effects.push_back(change.effect);
  return effects;
}

void expect_weakening(const Contract& strong, const Contract& weak, Effect effect) {
  EXPECT_THAT(list_effects(strong, weak), testing::Contains(effect)) << format_contract_lines(weak).back();
  EXPECT_THAT(list_effects(weak, strong), testing::Each(Effect::tightened))
      << format_contract_lines(weak).back();
}

TEST(ContractChange, ClassifiesEachKeyInBothDirections) {
  const Contract tree{.method = Method::tree, .theta = 0.5};

  expect_weakening({}, {.precision = Precision::f32}, Effect::loosened);
  expect_weakening({}, {.arithmetic = Precision::f32}, Effect::loosened);
  expect_weakening({}, {.root_precision = Precision::f32}, Effect::loosened);
  expect_weakening({.rsqrt_ulps = 1}, {}, Effect::loosened);
  expect_weakening({.potential = true}, {}, Effect::loosened);
  expect_weakening({.scheme = Scheme::kick}, {}, Effect::loosened);
  expect_weakening({}, tree, Effect::loosened);
  expect_weakening({.method = Method::tree, .theta = 0.4}, tree, Effect::loosened);
  expect_weakening({.method = Method::tree, .theta = 0.5, .order = MultipoleOrder::quadrupole}, tree,
                   Effect::loosened);
  expect_weakening({.n_multiple = 64}, {.n_multiple = 256}, Effect::restricted);
  expect_weakening({.n_max = 100}, {.n_max = 50}, Effect::restricted);
  expect_weakening({}, {.n_max = 50}, Effect::restricted);
  expect_weakening({}, {.n_min = 2}, Effect::restricted);
  expect_weakening({}, {.needs_softening = true}, Effect::restricted);
  expect_weakening({}, {.fixed_g = 1}, Effect::restricted);
}

TEST(ContractChange, IncomparableValuesAreNotTightened) {
  EXPECT_EQ(list_effects({.n_multiple = 64}, {.n_multiple = 48}), std::vector{Effect::restricted});
  EXPECT_EQ(list_effects({.fixed_g = 1}, {.fixed_g = 2}), std::vector{Effect::restricted});
  EXPECT_EQ(list_effects({.sign = ForceSign::repulsive}, {}), std::vector{Effect::redefined});
}

}  // namespace
}  // namespace plumbline::workflows
