#pragma once

#include <exception>

#include "support/errors.hpp"

namespace plumbline::properties {

/// A step moved the bodies outside the contract's domain, so the field there has no error bound.
struct SafeRangeError : LimitError {
  SafeRangeError() : LimitError("a step moves the bodies outside the safe range") {}
};

/// Unwinds a check after CheckContext has stored its failure or skip. CheckContext::run_check catches it.
struct CheckTerminated : std::exception {
  const char* what() const noexcept override { return "the check terminated with a failure or a skip"; }
};

}  // namespace plumbline::properties
