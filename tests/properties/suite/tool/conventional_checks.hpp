#pragma once

#include <array>
#include <string_view>

#include "model/kernel.hpp"

// Commonly used tests with fixed tolerances, for comparison with the suite. All of them use Plummer spheres
// in N-body units.
namespace plumbline::test {

struct ConventionalCheck {
  std::string_view name;
  bool (*accepts_kernel)(Kernel&);
};

extern const std::array<ConventionalCheck, 4> conventional_checks;

}  // namespace plumbline::test
