#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "support/enum_names.hpp"

namespace plumbline::backends {

/// The value of a manifest's `kind` key. Code that depends on the kind reads a field of BackendTraits.
enum class BackendKind { plugin, opencl, glsl, cuda, gen };

/// The properties of a kernel language that affect a manifest with passes.
struct Language {
  std::string_view f64_literal_suffix;
  /// True if a source file can define several kernels, so that a pass needs the key `entry`.
  bool has_named_entries = false;
  bool supports_replacements = false;   ///< The manifest may have a [replace] table.
  bool has_pointer_structs = false;     ///< A struct that is passed by value can contain pointers.
  bool pads_vector3 = false;            ///< Three-component vectors have the stride and alignment of four.
  bool reuses_vector3_padding = false;  ///< A struct member can occupy a preceding vector's padding.
};

struct BackendTraits {
  const char* name;

  /// The part of a call's timeout that does not depend on the body count. The default allows for a driver
  /// that compiles the kernel during the call.
  double base_timeout_seconds = 8;

  bool supports_gpu = false;

  /// A simulated run reports event counters, which `bench` prints instead of a time.
  bool reports_counters = false;

  /// The file name, up to the version, of an optional shared library that the worker links. Empty if none.
  std::string_view driver_library;

  /// Common extensions of this back end's code files. Unused elements are empty.
  std::array<std::string_view, 4> code_extensions;

  /// A plugin that has a source with this extension runs in this back end's worker. Empty if none.
  std::string_view plugin_source_extension;

  /// The kernel implements plumbline/kernel.h. Otherwise the manifest describes its buffers and passes.
  bool uses_plugin_interface = false;

  Language language;
};

/// One row per BackendKind, in enumerator order.
inline constexpr std::array backend_table{
    BackendTraits{.name = "plugin",
                  .base_timeout_seconds = 5,
                  .code_extensions = {".c", ".cpp", ".f90", ".so"},
                  .uses_plugin_interface = true},
    BackendTraits{
        .name = "opencl",
        .supports_gpu = true,
        .driver_library = "libOpenCL.so",
        .code_extensions = {".cl"},
        .language = {.has_named_entries = true, .supports_replacements = true, .pads_vector3 = true}},
    BackendTraits{.name = "glsl",
                  .supports_gpu = true,
                  .driver_library = "libepoxy.so",
                  .code_extensions = {".comp", ".glsl"},
                  .language = {.f64_literal_suffix = "lf",
                               .supports_replacements = true,
                               .pads_vector3 = true,
                               .reuses_vector3_padding = true}},
    BackendTraits{.name = "cuda",
                  .supports_gpu = true,
                  .code_extensions = {".cu"},
                  .plugin_source_extension = ".cu",
                  .language = {.has_named_entries = true, .has_pointer_structs = true}},
    BackendTraits{.name = "gen", .reports_counters = true, .code_extensions = {".gen"}},
};

constexpr const BackendTraits& get_backend_traits(BackendKind kind) {
  return backend_table[std::to_underlying(kind)];
}

constexpr const Language& get_language(BackendKind kind) { return get_backend_traits(kind).language; }

constexpr auto list_backend_kinds() {
  std::array<BackendKind, backend_table.size()> kinds{};
  for (std::size_t index = 0; index < kinds.size(); ++index) kinds[index] = static_cast<BackendKind>(index);
  return kinds;
}

constexpr auto list_enum_names(BackendKind) {
  std::array<const char*, backend_table.size()> names{};
  std::ranges::transform(backend_table, names.begin(), &BackendTraits::name);
  return names;
}

}  // namespace plumbline::backends
