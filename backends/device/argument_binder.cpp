#include "backends/device/argument_binder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "support/spelling.hpp"

namespace plumbline::backends::device {
namespace {

using ArgumentKind = ArgumentConfig::Kind;
using ParameterKind = KernelParameter::Kind;

std::string format_parameter(const KernelParameter& parameter) {
  const char* const separator = parameter.type_name.empty() || parameter.name.empty() ? "" : " ";
  const std::string declaration = parameter.type_name + separator + parameter.name;
  return declaration.empty() ? "the corresponding parameter" : "'" + declaration + "'";
}

[[noreturn]] void throw_mismatch_error(const ArgumentConfig& argument, const KernelParameter& parameter,
                                       std::string_view reason) {
  throw InputError(fmt::format("{}: '{}' does not match {} in the kernel: {}", argument.location,
                               argument.text, format_parameter(parameter), reason));
}

/// A parameter that accepts `argument`, for kernels whose signature is unknown.
KernelParameter infer_parameter(const ArgumentConfig& argument) {
  switch (argument.kind) {
    case ArgumentKind::buffer:
      return {.kind = ParameterKind::buffer};
    case ArgumentKind::local_memory:
      return {.kind = ParameterKind::local};
    case ArgumentKind::null:
      return {.kind = ParameterKind::unused};
    default:
      return {.kind = ParameterKind::value};
  }
}

/// Extends `bytes` by one naturally aligned scalar, and returns its offset.
std::size_t allocate_scalar(Bytes& bytes, Scalar type) {
  const std::size_t offset = round_up(bytes.size(), get_scalar_size(type));
  bytes.resize(offset + get_scalar_size(type));
  return offset;
}

bool is_unused(const KernelParameter& parameter) { return parameter.kind == ParameterKind::unused; }

/// Trailing unused parameters need no argument. A signature that ends in one also accepts extra arguments,
/// which go to binding points that the shader does not use.
void validate_argument_count(const PassConfig& pass, std::span<const KernelParameter> parameters) {
  const std::size_t argument_count = pass.arguments.size();
  const bool is_valid = argument_count <= parameters.size()
                            ? std::ranges::all_of(parameters.subspan(argument_count), is_unused)
                            : !parameters.empty() && is_unused(parameters.back());
  if (is_valid) return;
  std::string parameter_list;
  for (const auto& [index, parameter] : std::views::enumerate(parameters)) {
    if (is_unused(parameter)) continue;
    parameter_list += fmt::format("\n  {}: {} {}", index, parameter.type_name, parameter.name);
  }
  throw InputError(fmt::format("{}: args has {} items, which does not match the kernel's signature:{}",
                               pass.location, argument_count,
                               parameter_list.empty() ? " it has no parameters" : parameter_list));
}

[[noreturn]] void throw_unset_symbol_error(const PassConfig& pass, const KernelParameter& symbol) {
  const auto keys = std::views::keys(pass.parameters) | std::ranges::to<std::vector>();
  const bool has_similar_key = !format_suggestion(symbol.name, keys).empty();
  throw InputError(fmt::format("{}: the kernel uses {}, which [parameters] does not set{}", pass.location,
                               format_parameter(symbol),
                               has_similar_key ? " (is one of its keys misspelled?)" : ""));
}

}  // namespace

void ArgumentBinder::bind_arguments(const PassConfig& pass, const Signature& signature,
                                    Launch& launch) const {
  if (signature.arguments) {
    validate_argument_count(pass, *signature.arguments);
    for (const auto& [argument, parameter] : std::views::zip(pass.arguments, *signature.arguments)) {
      launch.arguments.push_back(bind_argument(argument, parameter));
    }
  } else {
    for (const ArgumentConfig& argument : pass.arguments) {
      launch.arguments.push_back(bind_argument(argument, infer_parameter(argument)));
    }
  }
  for (const KernelParameter& symbol : signature.symbols) {
    const auto entry = pass.parameters.find(symbol.name);
    const bool is_set = entry != pass.parameters.end();
    if (!is_set && !symbol.is_optional) throw_unset_symbol_error(pass, symbol);
    launch.symbols.push_back(is_set ? bind_argument(entry->second, symbol) : Argument{.name = symbol.name});
  }
}

Argument ArgumentBinder::bind_argument(const ArgumentConfig& argument,
                                       const KernelParameter& parameter) const {
  if (is_unused(parameter) ||
      (parameter.kind == ParameterKind::buffer && argument.kind == ArgumentKind::null)) {
    return {.kind = ParameterKind::unused, .name = parameter.name};
  }
  Argument bound_argument{.kind = parameter.kind, .name = parameter.name};
  if (parameter.kind == ParameterKind::buffer) {
    if (argument.kind != ArgumentKind::buffer) throw_mismatch_error(argument, parameter, "expected a buffer");
    validate_element_type(argument, parameter);
    bound_argument.region = memory_.get_region(argument.buffer_index);
    return bound_argument;
  }
  if (parameter.kind == ParameterKind::local) {
    if (argument.kind != ArgumentKind::local_memory)
      throw_mismatch_error(argument, parameter, "expected local(BYTES)");
    bound_argument.local_bytes = argument.expressions.front().compute_count(values_);
    return bound_argument;
  }
  if (argument.kind == ArgumentKind::numbers) {
    bound_argument.value = encode_numbers(argument, parameter);
  } else if (argument.kind == ArgumentKind::buffer) {
    bound_argument.value = encode_buffer_contents(argument, parameter);
  } else if (argument.kind == ArgumentKind::pointer_struct) {
    encode_pointer_struct(argument, bound_argument);
  } else {
    throw_mismatch_error(argument, parameter, "expected a value");
  }
  if (parameter.size != 0 && parameter.size != bound_argument.value.size()) {
    throw_mismatch_error(
        argument, parameter,
        fmt::format("the value has {} bytes; expected {}", bound_argument.value.size(), parameter.size));
  }
  return bound_argument;
}

void ArgumentBinder::validate_element_type(const ArgumentConfig& argument,
                                           const KernelParameter& parameter) const {
  const BufferConfig& buffer = config_.buffers[argument.buffer_index];
  const std::optional<Scalar> type = buffer.find_common_type();
  if (type && parameter.scalar && is_floating_point(*type) && is_floating_point(*parameter.scalar) &&
      type != parameter.scalar) {
    throw_mismatch_error(argument, parameter,
                         fmt::format("the buffer has type {}; expected {}", *type, *parameter.scalar));
  }
  if (buffer.fields.empty() || buffer.layout == BufferLayout::struct_of_arrays || parameter.size == 0) return;
  // One element may span several records, and one record may span several elements.
  if (parameter.size % buffer.stride != 0 && buffer.stride % parameter.size != 0) {
    throw_mismatch_error(
        argument, parameter,
        fmt::format("a record has {} bytes and the kernel's element has {}; add _ fields or set stride",
                    buffer.stride, parameter.size));
  }
}

Bytes ArgumentBinder::encode_numbers(const ArgumentConfig& argument, const KernelParameter& parameter) const {
  Bytes bytes;
  for (const Expression& expression : argument.expressions) {
    const Scalar type = parameter.scalar.value_or(expression.infer_type(real_type_));
    const std::optional<Scalar> cast_type = expression.get_cast_type();
    if (cast_type && (get_scalar_size(*cast_type) != get_scalar_size(type) ||
                      is_floating_point(*cast_type) != is_floating_point(type))) {
      throw_mismatch_error(argument, parameter,
                           fmt::format("the value has type {}; expected {}", *cast_type, type));
    }
    if (!is_floating_point(type) && expression.is_real_valued() &&
        expression.uses_category(VariableCategory::physical_parameter)) {
      throw_mismatch_error(argument, parameter, "expected an integer; check the order of args");
    }
    const std::size_t offset = allocate_scalar(bytes, type);
    expression.store_value(values_, type, &bytes[offset]);
  }
  // A three-component vector may be padded to four components.
  if (argument.expressions.size() == 3 && parameter.size * 3 == bytes.size() * 4)
    bytes.resize(parameter.size);
  return bytes;
}

Bytes ArgumentBinder::encode_buffer_contents(const ArgumentConfig& argument,
                                             const KernelParameter& parameter) const {
  const BufferConfig& buffer = config_.buffers[argument.buffer_index];
  const bool is_scalar_parameter = parameter.scalar && parameter.size == get_scalar_size(*parameter.scalar);
  if (buffer.role != BufferRole::input || (is_scalar_parameter && buffer.header_fields.empty())) {
    throw_mismatch_error(argument, parameter, "expected a value, not a buffer");
  }
  Bytes bytes(std::from_range, memory_.get_initial_contents(argument.buffer_index));
  if (buffer.fields.empty() || parameter.size == 0) return bytes;
  if (bytes.size() > parameter.size) {
    throw_mismatch_error(argument, parameter,
                         fmt::format("the buffer has {} bytes at n = {}; expected at most {} (declare n_max)",
                                     bytes.size(), values_[Variable::body_count], parameter.size));
  }
  bytes.resize(parameter.size);
  return bytes;
}

void ArgumentBinder::encode_pointer_struct(const ArgumentConfig& argument, Argument& bound_argument) const {
  constexpr Scalar pointer_type = Scalar::u64;
  Bytes& bytes = bound_argument.value;
  for (const ArgumentConfig& member : argument.members) {
    const bool is_number = member.kind == ArgumentKind::numbers;
    const Scalar type = is_number ? member.expressions.front().infer_type(real_type_) : pointer_type;
    const std::size_t offset = allocate_scalar(bytes, type);
    if (is_number) member.expressions.front().store_value(values_, type, &bytes[offset]);
    if (member.kind == ArgumentKind::buffer) {
      bound_argument.pointers.emplace_back(offset, memory_.get_region(member.buffer_index).offset);
    }
  }
  bytes.resize(round_up(bytes.size(), get_scalar_size(pointer_type)));
}

bool may_write_buffer(const PassConfig& pass, const Signature& signature, std::size_t buffer_index) {
  const auto refers_to_buffer = [buffer_index](const ArgumentConfig& argument) {
    return argument.kind == ArgumentKind::buffer && argument.buffer_index == buffer_index;
  };
  const auto is_writable_parameter = [&](std::size_t index) {
    if (!signature.arguments) return true;
    const std::vector<KernelParameter>& parameters = *signature.arguments;
    return index < parameters.size() && parameters[index].kind == ParameterKind::buffer &&
           !parameters[index].is_read_only;
  };
  for (const auto& [index, argument] : std::views::enumerate(pass.arguments)) {
    if (std::ranges::any_of(argument.members, refers_to_buffer)) return true;
    if (refers_to_buffer(argument) && is_writable_parameter(index)) return true;
  }
  return std::ranges::any_of(std::views::values(pass.parameters), [&](const ArgumentConfig& argument) {
    return refers_to_buffer(argument) || std::ranges::any_of(argument.members, refers_to_buffer);
  });
}

}  // namespace plumbline::backends::device
