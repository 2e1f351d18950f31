#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "backends/device/scalar.hpp"
#include "model/kernel.hpp"
#include "support/errors.hpp"

// The interface that a device back end implements. Packing, padding, poisoning, guard bands, argument binding
// and time stepping are implemented on top of it, once for all back ends.
//
// Implementations throw InputError for a mistake in the kernel or manifest, such as a compile error or a
// missing entry point, and otherwise the types in support/errors.hpp.
namespace plumbline::backends::device {

using Bytes = std::vector<std::byte>;
using Extent = std::array<std::size_t, 3>;

constexpr std::size_t get_element_count(const Extent& extent) { return extent[0] * extent[1] * extent[2]; }

constexpr std::size_t region_alignment = 1024;

/// The location of one buffer in device memory, which is a single allocation.
struct Region {
  std::string name;             ///< The buffer's name in the manifest, for messages.
  std::size_t offset = 0;       ///< A multiple of `region_alignment`.
  std::size_t size = 0;         ///< The number of bytes that the kernel may access; never 0.
  std::size_t guard_bytes = 0;  ///< The size in bytes of the guard band that follows.
};

/// The inputs of one compilation. Equal builds are compiled once.
struct Build {
  std::vector<std::filesystem::path> sources;  ///< Absolute paths; compiled as if concatenated in this order.
  std::vector<std::filesystem::path> includes;
  std::vector<std::pair<std::string, std::string>> defines;
  std::vector<std::pair<std::string, std::string>> replacements;  ///< See Language::supports_replacements.
  std::vector<std::string> options;                               ///< The manifest's `flags`.
  std::vector<std::string> entries;  ///< Such as "forces<float, 256>"; an empty string for an unnamed entry.
  std::vector<std::string> symbols;  ///< Uniforms, blocks and `__constant__` variables that are set by name.

  friend auto operator<=>(const Build&, const Build&) = default;
};

/// A function parameter, binding point or symbol, as declared in the kernel's source.
struct KernelParameter {
  enum class Kind {
    buffer,  ///< A pointer or a storage block.
    value,   ///< A number, or a struct or array that is passed by value.
    local,   ///< An OpenCL `__local` pointer.
    unused,  ///< A binding point that the shader does not use.
  };

  Kind kind = Kind::value;
  std::string name;              ///< Empty if unknown.
  std::string type_name;         ///< The type as written in the source, for messages; may be empty.
  std::optional<Scalar> scalar;  ///< The type of a number or of a pointer's target; empty for a struct.
  std::size_t size = 0;          ///< The size in bytes of a value or of a buffer's element; 0 if unknown.
  bool is_read_only = false;     ///< A pointer to const.
  bool is_optional = false;      ///< A symbol that may be left unset. Its Argument is then `unused`.
};

struct Signature {
  /// In declaration order, or by binding point for a shader. If absent, any arguments are accepted.
  std::optional<std::vector<KernelParameter>> arguments;
  std::vector<KernelParameter> symbols;    ///< The manifest must set each one that is not optional.
  std::optional<Extent> fixed_group_size;  ///< The work-group size, if the source specifies it.
  std::size_t shared_bytes = 0;            ///< The shared memory that the source declares; 0 if unknown.
};

/// The value that is bound to one parameter.
struct Argument {
  KernelParameter::Kind kind =
      KernelParameter::Kind::unused;  ///< `unused` for a buffer parameter means a null pointer.
  std::string name;                   ///< For a symbol.
  Region region;                      ///< For a buffer.
  Bytes value;                        ///< For a value, in the parameter's type and size.
  std::size_t local_bytes = 0;

  /// Relocations: for each pointer in `value`, its byte offset there and its target's offset in device
  /// memory.
  std::vector<std::pair<std::size_t, std::size_t>> pointers;
};

struct Launch {
  std::size_t entry_index = 0;  ///< An index into Build::entries.
  std::size_t dimension_count = 1;
  Extent group_counts{1, 1, 1};  ///< The number of work groups in each dimension; never 0.
  Extent group_size{1, 1, 1};    ///< The number of threads per work group in each dimension.
  std::size_t shared_bytes = 0;  ///< CUDA's dynamic shared memory.
  std::vector<Argument> arguments;
  std::vector<Argument> symbols;  ///< In the order of Signature::symbols.
};

/// The device terminated a thread's loops at its iteration limit. For a small input this is reported as a
/// hang.
struct LoopLimitError : DeviceLimitError {
  using DeviceLimitError::DeviceLimitError;
};

/// A compiled Build. It must not outlive its Device.
class Program {
 public:
  virtual ~Program() = default;

  virtual Signature get_signature(std::size_t entry_index) const = 0;

  /// May return before the kernel completes. Launches, writes and fills take effect in order.
  virtual void launch_kernel(const Launch& launch) = 0;
};

struct DeviceInfo {
  std::string name;
  std::string driver;
  DeviceClass device_class = DeviceClass::cpu;
  bool is_slow = false;                ///< See KernelInfo::is_slow.
  std::size_t compute_unit_count = 1;  ///< The value of `units` in manifest expressions.
  std::size_t sanitizer_body_count =
      0;  ///< An additional, larger size that the sanitizer is fast enough for.
};

class Device {
 public:
  virtual ~Device() = default;

  virtual DeviceInfo get_info() const = 0;

  virtual std::unique_ptr<Program> compile_program(const Build& build) = 0;

  /// Begins a call by providing `size` bytes with unspecified contents. `regions` is sorted by offset. A
  /// check makes thousands of calls, so an implementation should reuse an allocation that is large enough.
  virtual void allocate_memory(std::size_t size, std::span<const Region> regions) = 0;

  /// A transfer may span several regions and their guard bands. `bytes` is not accessed after the call
  /// returns.
  virtual void write_memory(std::size_t offset, std::span<const std::byte> bytes) = 0;
  virtual void read_memory(std::size_t offset, std::span<std::byte> bytes) = 0;

  /// Fills a range with a 32-bit pattern. `offset` and `size` are multiples of 4.
  virtual void fill_memory(std::size_t offset, std::size_t size, std::uint32_t word) = 0;

  /// Waits for all launches of the current call, and returns their `device_seconds` and `counters`.
  virtual Timing finish_call() = 0;

  /// Returns an instrumented device that throws KernelFault, during a launch or when waiting for it, on a
  /// data race, a divergent barrier or an out-of-bounds access. Its name is that of the tool. Returns null if
  /// there is no such tool. The caller reuses the result.
  virtual std::unique_ptr<Device> make_sanitizer_device(bool /*thorough*/) { return nullptr; }
};

}  // namespace plumbline::backends::device
