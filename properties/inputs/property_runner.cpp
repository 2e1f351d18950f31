// The only file that includes RapidCheck. Its test runner and its operator* use global state, and kernels are
// checked on several threads, so only its generators and shrinkers are used, which are pure functions.
#include "properties/inputs/property_runner.hpp"

#include <rapidcheck.h>

#include <algorithm>

namespace plumbline::properties {
namespace {

/// Samples shrink toward few bodies, SystemFamily::cluster, no softening and no potential. Only the body
/// count depends on RapidCheck's size parameter.
rc::Gen<PropertySample> make_sample_generator(std::size_t max_body_count) {
  namespace gen = rc::gen;
  const auto family_indices =
      gen::resize(rc::kNominalSize, gen::inRange<std::size_t>(0, list_enum_names(SystemFamily{}).size()));
  const auto seeds = gen::noShrink(gen::resize(rc::kNominalSize, gen::arbitrary<std::uint64_t>()));
  const auto make_sample = [](std::size_t body_count, std::size_t family_index, bool is_softened,
                              bool potential_requested, std::uint64_t seed) {
    return PropertySample{
        {static_cast<SystemFamily>(family_index), body_count, is_softened, potential_requested}, seed};
  };
  return gen::apply(make_sample, gen::inRange<std::size_t>(2, max_body_count + 1), family_indices,
                    gen::arbitrary<bool>(), gen::arbitrary<bool>(), seeds);
}

}  // namespace

bool check_property(const PropertyConfig& config,
                    const std::function<bool(const PropertySample&)>& property) {
  // Each failure may cost a crash or a timeout, so shrinking stops early. Diagnosis removes more bodies
  // later.
  constexpr int max_failure_count = 4;
  int failure_count = 0;
  const auto is_counterexample = [&](const PropertySample& sample) {
    if (failure_count == max_failure_count || property(sample)) return false;
    ++failure_count;
    return true;
  };
  const rc::Gen<PropertySample> generator = make_sample_generator(config.max_body_count);
  rc::Random random(config.seed);
  for (std::size_t index = 0; index < config.sample_count; ++index) {
    const auto size =
        static_cast<int>(rc::kNominalSize * index / std::max<std::size_t>(config.sample_count - 1, 1));
    const rc::Shrinkable<PropertySample> sample = generator(random.split(), size);
    if (!is_counterexample(sample.value())) continue;
    rc::shrinkable::findLocalMin(sample, is_counterexample);
    return false;
  }
  return true;
}

}  // namespace plumbline::properties
