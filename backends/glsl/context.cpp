#include "backends/glsl/context.hpp"

#include <dlfcn.h>
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>

#include "backends/device/memory_file.hpp"

namespace plumbline::backends::glsl {
namespace {

/// Core OpenGL has no query for the number of compute units. This is the count of a large GPU; it affects
/// only launch shapes.
constexpr std::size_t default_compute_unit_count = 128;

/// Containers often have NVIDIA's driver library but not the JSON file that registers it with libglvnd.
void register_nvidia_driver() {
  const char* const library = "libEGL_nvidia.so.0";
  const char* const vendor_files_variable = "__EGL_VENDOR_LIBRARY_FILENAMES";
  if (getenv(vendor_files_variable) != nullptr || getenv("__EGL_VENDOR_LIBRARY_DIRS") != nullptr ||
      dlopen(library, RTLD_LAZY) == nullptr) {
    return;
  }
  static const device::MemoryFile vendor_file;
  std::ofstream(vendor_file.get_path())
      << fmt::format(R"({{"file_format_version": "1.0.0", "ICD": {{"library_path": "{}"}}}})", library);
  std::string vendor_files = vendor_file.get_path();
  for (const char* directory : {"/etc/glvnd/egl_vendor.d", "/usr/share/glvnd/egl_vendor.d"}) {
    std::error_code ignored_error;
    for (const auto& entry : std::filesystem::directory_iterator(directory, ignored_error)) {
      vendor_files += ":" + entry.path().string();
    }
  }
  setenv(vendor_files_variable, vendor_files.c_str(), 1);
}

std::vector<EGLDisplay> initialize_displays() {
  std::array<EGLDeviceEXT, 64> devices{};
  EGLint device_count = 0;
  if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device")) {
    eglQueryDevicesEXT(devices.size(), devices.data(), &device_count);
  }
  std::vector<EGLDisplay> displays;
  for (EGLDeviceEXT device : std::span(devices).first(device_count)) {
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (display != EGL_NO_DISPLAY && eglInitialize(display, nullptr, nullptr) == EGL_TRUE)
      displays.push_back(display);
  }
  return displays;
}

/// Only the renderer string identifies a software renderer under a layered driver, such as virgl in a virtual
/// machine, D3D12 in WSL, or Zink.
bool is_software_renderer(const std::string& renderer) {
  constexpr std::array software_names{"llvmpipe", "LLVMPIPE", "softpipe", "SwiftShader",
                                      "Basic Render Driver"};
  return std::ranges::any_of(software_names, [&](const char* name) { return renderer.contains(name); });
}

std::string query_string(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

device::DeviceInfo query_current_device_info() {
  const std::string renderer = query_string(GL_RENDERER);
  const bool is_software = is_software_renderer(renderer);
  GLint multiprocessor_count = 0;
  if (epoxy_has_gl_extension("GL_NV_shader_thread_group"))
    glGetIntegerv(GL_SM_COUNT_NV, &multiprocessor_count);
  return {.name = renderer,
          .driver = "OpenGL " + query_string(GL_VERSION),
          .device_class = is_software ? DeviceClass::cpu : DeviceClass::gpu,
          .is_slow = is_software,
          .compute_unit_count = multiprocessor_count > 0 ? multiprocessor_count : default_compute_unit_count};
}

}  // namespace

Context::Context(void* display) : display_(display) {
  const auto attributes =
      std::to_array<EGLint>({EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 3,
                             EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE});
  if (eglBindAPI(EGL_OPENGL_API) == EGL_TRUE) {
    context_ = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  }
  if (context_ != EGL_NO_CONTEXT &&
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE) {
    return;
  }
  const EGLint error = eglGetError();
  if (context_ != EGL_NO_CONTEXT) eglDestroyContext(display, context_);
  throw MissingDeviceError(fmt::format("cannot create an OpenGL 4.3 context (EGL error {:#x})", error));
}

Context::~Context() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

std::vector<Adapter> find_adapters() {
  register_nvidia_driver();
  // Older versions of llvmpipe report only OpenGL 4.5, for reasons that do not affect compute shaders.
  setenv("MESA_GLSL_VERSION_OVERRIDE", "460", 0);
  if (!epoxy_has_egl()) throw MissingDependencyError("libEGL was not found; install the package libegl1");
  std::string failure_reason =
      "no EGL device was found; install the packages libegl-mesa0 and libgl1-mesa-dri to use the CPU";
  std::vector<Adapter> adapters;
  for (EGLDisplay display : initialize_displays()) {
    try {
      const Context context(display);
      adapters.push_back({display, query_current_device_info()});
    } catch (const MissingDeviceError& error) {
      failure_reason = error.what();
    }
  }
  if (adapters.empty()) throw MissingDeviceError(failure_reason);
  return adapters;
}

}  // namespace plumbline::backends::glsl
