#pragma once

#include <vector>

#include "backends/device/device.hpp"

// Headless OpenGL through EGL's device enumeration.
namespace plumbline::backends::glsl {

struct Adapter {
  void* display = nullptr;  ///< An initialized EGLDisplay. It is valid until the process exits.
  device::DeviceInfo info;
};

/// The adapters that support compute shaders. Throws an UnavailableError if there are none.
std::vector<Adapter> find_adapters();

/// An OpenGL core context of version 4.3 or later. It is current on the constructing thread for its lifetime.
class Context {
 public:
  /// Throws MissingDeviceError.
  explicit Context(void* display);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

 private:
  void* display_;
  void* context_ = nullptr;
};

}  // namespace plumbline::backends::glsl
