#pragma once

#include <memory>

#include "backends/plugin/sanitizer.hpp"

namespace plumbline::backends {

/// AddressSanitizer together with UndefinedBehaviorSanitizer.
std::unique_ptr<Sanitizer> make_address_sanitizer(const Manifest& manifest);

}  // namespace plumbline::backends
