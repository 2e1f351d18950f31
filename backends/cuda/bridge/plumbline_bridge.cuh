// Templates that are compiled with the user's source, so that the compiler instantiates each entry and
// deduces its signature. This header must be valid C++17, because the manifest's flags may select that
// standard.
#pragma once

#include <cstring>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "plumbline_bridge_types.hpp"

namespace plumbline_bridge {

template <class T, class... Candidates>
constexpr bool is_any_of = (std::is_same_v<T, Candidates> || ...);

// CUDA 13 deprecates double4, which most kernels in double precision use.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
/// Returns a value of the scalar type that T consists of, or nullptr for a struct.
template <class T>
constexpr auto make_scalar() {
  if constexpr (is_any_of<T, float2, float3, float4, double2, double3, double4, int2, int3, int4, uint2,
                          uint3, uint4>) {
    return decltype(T::x){};
  } else if constexpr (std::is_enum_v<T>) {
    return std::underlying_type_t<T>{};
  } else if constexpr (std::is_arithmetic_v<T>) {
    return T{};
  } else {
    return nullptr;
  }
}
#pragma GCC diagnostic pop

template <class Declared>
TypeInfo make_type_info() {
  using Value = std::decay_t<Declared>;
  constexpr bool is_pointer = std::is_pointer_v<Value> && !std::is_array_v<Declared>;
  using Target = std::conditional_t<is_pointer, std::remove_pointer_t<Value>, Declared>;
  using Scalar = decltype(make_scalar<std::remove_cv_t<std::remove_all_extents_t<Target>>>());
  TypeInfo type{typeid(Declared).name(), is_pointer,    std::is_const_v<Target>, 0,
                ScalarKind::none,        sizeof(Scalar)};
  if constexpr (!std::is_void_v<Target>) type.size = sizeof(Target);
  if (std::is_floating_point_v<Scalar>) type.scalar_kind = ScalarKind::floating_point;
  if (std::is_integral_v<Scalar>)
    type.scalar_kind = std::is_signed_v<Scalar> ? ScalarKind::signed_integer : ScalarKind::unsigned_integer;
  return type;
}

template <class T>
struct AlignedCopy {
  explicit AlignedCopy(const void* source) { std::memcpy(bytes, source, sizeof(T)); }
  const T& get_value() const { return *reinterpret_cast<const T*>(bytes); }

  alignas(T) unsigned char bytes[sizeof(T)];
};

template <class... Parameters, std::size_t... index>
int launch_entry(void (*kernel)(Parameters...), const LaunchConfiguration& configuration,
                 [[maybe_unused]] const void* const* arguments, std::index_sequence<index...>) {
  constexpr std::size_t max_default_shared_bytes = std::size_t{48} << 10U;
  if (configuration.shared_bytes > max_default_shared_bytes) {
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                         static_cast<int>(configuration.shared_bytes));
  }
  const dim3 grid_size(configuration.grid_size[0], configuration.grid_size[1], configuration.grid_size[2]);
  const dim3 block_size(configuration.block_size[0], configuration.block_size[1],
                        configuration.block_size[2]);
  kernel<<<grid_size, block_size, configuration.shared_bytes>>>(
      AlignedCopy<Parameters>(arguments[index]).get_value()...);
  return cudaGetLastError();
}

/// `entry_index` makes the static variables distinct for entries with the same signature.
template <int entry_index, class... Parameters>
Entry make_entry(void (*kernel)(Parameters...)) {
  static const auto stored_kernel = kernel;
  static const TypeInfo parameters[] = {make_type_info<Parameters>()..., {}};
  return {parameters, sizeof...(Parameters),
          [](const LaunchConfiguration& configuration, const void* const* arguments) {
            return launch_entry(stored_kernel, configuration, arguments,
                                std::index_sequence_for<Parameters...>{});
          }};
}

inline std::size_t compute_offset(const volatile void* variable, const volatile void* member) {
  return static_cast<const volatile char*>(member) - static_cast<const volatile char*>(variable);
}

}  // namespace plumbline_bridge

/// Initializes a Symbol. `member` is `variable` itself, or one of its members or elements.
#define PLUMBLINE_BRIDGE_SYMBOL(variable, member)                                         \
  {plumbline_bridge::make_type_info<std::remove_reference_t<decltype(member)>>(),         \
   [](const void* plumbline_value, std::size_t plumbline_size) -> int {                   \
     return cudaMemcpyToSymbol(variable, plumbline_value, plumbline_size,                 \
                               plumbline_bridge::compute_offset(&(variable), &(member))); \
   }}
