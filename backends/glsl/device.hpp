#pragma once

#include <memory>

#include "backends/glsl/context.hpp"

namespace plumbline::backends::glsl {

/// A thread can use only one such device at a time, because it has one current context.
std::unique_ptr<device::Device> open_device(const Adapter& adapter);

}  // namespace plumbline::backends::glsl
