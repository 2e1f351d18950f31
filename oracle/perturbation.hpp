#pragma once

#include <cstdint>
#include <vector>

#include "oracle/equations/system.hpp"
#include "oracle/numbers/number_traits.hpp"
#include "plumbline/core/random.hpp"

namespace plumbline::oracle {

/// Seeded random errors that model the rounding of a number type with `precision_bits` bits.
template <class Number>
class Perturbation {
 public:
  /// `stream_index` selects an independent random sequence. Changing the seed 0 or the stream name "jitter"
  /// would change the golden files.
  Perturbation(int precision_bits, std::uint64_t stream_index)
      : precision_bits_(precision_bits),
        amplitude_(NumberTraits<Number>::make_power_of_two(-precision_bits)),
        random_(0, "jitter", stream_index) {}

  int get_precision_bits() const { return precision_bits_; }

  /// Multiplies `value` by 1 + 2^-precision_bits u, where u is uniformly distributed in [-1, 1).
  void perturb_value(Number& value) { value += value * (amplitude_ * random_.sample_uniform(-1, 1)); }

  void perturb_state(std::vector<BasicBody<Number>>& bodies) {
    for (BasicBody<Number>& body : bodies) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        perturb_value(body.position[axis]);
        perturb_value(body.velocity[axis]);
      }
    }
  }

  /// Perturbs the state, the masses and the constants of the law.
  void perturb_inputs(System<Number>& system) {
    perturb_state(system.bodies);
    for (BasicBody<Number>& body : system.bodies) perturb_value(body.mass);
    perturb_value(system.law.g);
    perturb_value(system.law.eps2);
  }

 private:
  int precision_bits_;
  Number amplitude_;
  Random random_;
};

/// A run is certified by its distance from a perturbed run that has this many fewer bits. The perturbed run's
/// error is then about 2000 times larger, so it is very unlikely to be the smaller one by chance.
inline constexpr int certification_margin_bits = 11;

template <class Number>
Perturbation<Number> make_certification_perturbation() {
  return {NumberTraits<Number>::get_precision_bits() - certification_margin_bits, 0};
}

}  // namespace plumbline::oracle
