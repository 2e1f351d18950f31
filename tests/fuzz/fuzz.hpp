#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "support/errors.hpp"

namespace plumbline::test {

/// Each fuzzer defines this. It may reject the bytes with an InputError. Any other exception, a sanitizer
/// report or a failed `require` is a defect.
void fuzz(std::string_view bytes);

inline void require_invariant(bool condition) {
  if (!condition) std::abort();
}

}  // namespace plumbline::test

// NOLINTNEXTLINE(misc-definitions-in-headers): each program includes this header once.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    plumbline::test::fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const plumbline::InputError& error) {
    plumbline::test::require_invariant(*error.what() != '\0');
  }
  return 0;
}
