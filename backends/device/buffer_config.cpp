#include "backends/device/buffer_config.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/errors.hpp"

namespace plumbline::backends::device {
namespace {

/// The elements of an array, or the parts of a string between whitespace and commas outside parentheses.
std::vector<std::string> split_field_list(const TomlValue& list) {
  std::vector<std::string> items;
  if (list.get_type() == TomlValue::Type::array) {
    for (const TomlValue& element : list.as<std::vector<TomlValue>>())
      items.push_back(element.format_literal());
    return items;
  }
  items.emplace_back();
  int depth = 0;
  for (const char character : list.as<std::string>()) {
    depth += (character == '(' ? 1 : 0) - (character == ')' ? 1 : 0);
    if (depth == 0 && std::string_view(" ,\t\r\n").contains(character)) {
      items.emplace_back();
    } else {
      items.back() += character;
    }
  }
  std::erase(items, "");
  return items;
}

std::size_t compute_end_offset(std::span<const RecordField> fields) {
  std::size_t end_offset = 0;
  for (const RecordField& field : fields) {
    end_offset = std::max(end_offset, field.offset + get_scalar_size(field.type));
  }
  return end_offset;
}

/// The size of a C struct with these members, including tail padding.
std::size_t compute_struct_size(std::span<const RecordField> fields) {
  std::size_t alignment = 1;
  for (const RecordField& field : fields) alignment = std::max(alignment, get_scalar_size(field.type));
  return round_up(compute_end_offset(fields), alignment);
}

/// Reads a list of items of the form EXPRESSION or EXPRESSION@OFFSET. A field without a cast has
/// `default_type`, except that a count in the header (ExpressionScope::call) is i32.
std::vector<RecordField> read_fields(const std::optional<TomlValue>& list, Scalar default_type,
                                     ExpressionScope scope, ExpressionContext& context) {
  if (!list) return {};
  const std::string location = list->get_location();
  std::vector<RecordField> fields;
  std::vector<bool> is_byte_used(max_record_bytes);
  std::size_t end_offset = 0;
  for (const std::string& item : split_field_list(*list)) {
    const std::size_t separator_index = item.find('@');
    RecordField& field = fields.emplace_back(RecordField{.type = default_type});
    if (const std::string text = item.substr(0, separator_index); text != "_") {
      field.value = context.parse_expression(text, location, scope);
      field.type = scope == ExpressionScope::call ? field.value->infer_type(default_type)
                                                  : field.value->get_cast_type().value_or(default_type);
    }
    field.offset = round_up(end_offset, get_scalar_size(field.type));
    if (separator_index != std::string::npos) {
      const std::string offset_text = item.substr(separator_index + 1);
      field.offset = context.parse_expression(offset_text, location, ExpressionScope::call).compute_count({});
    }
    end_offset = field.offset + get_scalar_size(field.type);
    if (end_offset > max_record_bytes) {
      list->throw_error(fmt::format("'{}' ends at byte {}; expected a record of at most {} bytes", item,
                                    end_offset, max_record_bytes));
    }
    for (std::size_t offset = field.offset; offset < end_offset; ++offset) {
      if (is_byte_used[offset])
        list->throw_error(fmt::format("'{}' overlaps an earlier field at byte {}", item, offset));
      is_byte_used[offset] = true;
    }
  }
  if (fields.empty()) list->throw_error("the list is empty; expected at least one field");
  return fields;
}

struct ByteCountRule {
  std::size_t min_bytes;
  std::size_t default_bytes;
};

std::size_t read_byte_count(const TomlTable& table, std::string_view key, ByteCountRule rule) {
  const std::size_t byte_count = table.get_or<std::uint64_t>(key, rule.default_bytes);
  if (byte_count < rule.min_bytes || byte_count > max_record_bytes) {
    table.at(key).throw_error(
        fmt::format("{} = {}; expected {} to {} bytes", key, byte_count, rule.min_bytes, max_record_bytes));
  }
  return byte_count;
}

BufferRole read_role(const TomlTable& table, const BufferConfig& buffer) {
  using enum BufferRole;
  const bool has_force_output = std::ranges::any_of(buffer.fields, &RecordField::is_force_output);
  BufferRole default_role = buffer.fields.empty() && buffer.header_fields.empty() ? scratch : input;
  if (table.find("swap") || has_force_output) default_role = output;
  const BufferRole role = table.get_or("role", default_role);
  if (has_force_output && (role == input || role == scratch)) {
    table.throw_error(
        fmt::format("buffer '{}' has an output field, so its role cannot be {}", buffer.name, role));
  }
  return role;
}

BufferConfig read_buffer_config(const std::string& name, const TomlTable& table, ExpressionContext& context) {
  const Scalar type = table.get_or("type", context.get_real_type());
  auto header_fields = read_fields(table.find("values"), type, ExpressionScope::call, context);
  auto fields = read_fields(table.find("fields"), type, ExpressionScope::field, context);
  const bool is_header_only = fields.empty() && !header_fields.empty();
  BufferConfig buffer{.name = name,
                      .location = table.get_location(),
                      .type = type,
                      .layout = table.get_or("layout", BufferLayout::array_of_structs),
                      .header_fields = std::move(header_fields),
                      .fields = std::move(fields),
                      .record_count = context.parse_optional_key(
                          table, "count", is_header_only ? "0" : "padded", ExpressionScope::call)};
  buffer.role = read_role(table, buffer);
  buffer.records_offset = read_byte_count(table, "offset",
                                          {.min_bytes = compute_end_offset(buffer.header_fields),
                                           .default_bytes = compute_struct_size(buffer.header_fields)});
  buffer.stride = read_byte_count(
      table, "stride",
      {.min_bytes = std::max(1UZ, compute_end_offset(buffer.fields)),
       .default_bytes = buffer.fields.empty() ? get_scalar_size(type) : compute_struct_size(buffer.fields)});
  // Without records, `stride` is the size of the whole buffer.
  if (is_header_only && !table.find("count") && table.find("stride")) {
    buffer.records_offset = std::max(buffer.records_offset, buffer.stride);
  }
  return buffer;
}

void validate_swap(const BufferConfig& output, const BufferConfig& input, const TomlValue& swap_value) {
  const bool is_valid_input = input.role == BufferRole::input || input.role == BufferRole::updated ||
                              input.role == BufferRole::output;
  if (output.role != BufferRole::output || !is_valid_input) {
    swap_value.throw_error(
        fmt::format("'{}' has role {} and '{}' has role {}; expected an output whose swap names an input",
                    output.name, output.role, input.name, input.role));
  }
  if (output.stride != input.stride || output.records_offset != input.records_offset ||
      output.layout != input.layout || output.record_count.get_text() != input.record_count.get_text()) {
    swap_value.throw_error(
        fmt::format("'{}' and '{}' are swapped, so they need the same stride, offset, layout and count",
                    output.name, input.name));
  }
}

/// A `_` field of the output must preserve the mass that the input stores at the same offset.
void mark_preserved_masses(BufferConfig& output, const BufferConfig& input) {
  for (const RecordField& input_field : input.fields) {
    if (input_field.get_quantity() != Variable::mass) continue;
    const auto output_field = std::ranges::find(output.fields, input_field.offset, &RecordField::offset);
    if (output_field == output.fields.end() || output_field->value) continue;
    *output_field = input_field;
    output_field->is_preserved = true;
  }
}

void resolve_swap(std::vector<BufferConfig>& buffers, std::size_t output_index, const TomlValue& swap_value) {
  const auto input_name = swap_value.as<std::string>();
  const auto input_index = find_buffer_index(buffers, input_name);
  if (!input_index || input_index == output_index) {
    swap_value.throw_error(fmt::format("swap = '{}'; expected the name of another buffer", input_name));
  }
  if (is_swap_target(buffers, *input_index)) {
    swap_value.throw_error(
        fmt::format("swap = '{}', but another buffer is already swapped with it", input_name));
  }
  BufferConfig& output = buffers[output_index];
  validate_swap(output, buffers[*input_index], swap_value);
  output.swap_index = input_index;
  mark_preserved_masses(output, buffers[*input_index]);
}

}  // namespace

std::optional<Variable> RecordField::get_quantity() const {
  const auto variable = value ? value->get_sole_variable() : std::nullopt;
  return variable && is_body_quantity(*variable) ? variable : std::nullopt;
}

bool RecordField::is_force_output() const {
  return value && value->uses_category(VariableCategory::force_output);
}

std::optional<Scalar> BufferConfig::find_common_type() const {
  const Scalar first_type = !fields.empty()          ? fields[0].type
                            : !header_fields.empty() ? header_fields[0].type
                                                     : type;
  const auto has_first_type = [first_type](const RecordField& field) { return field.type == first_type; };
  if (std::ranges::all_of(fields, has_first_type) && std::ranges::all_of(header_fields, has_first_type)) {
    return first_type;
  }
  return std::nullopt;
}

std::optional<std::size_t> find_buffer_index(std::span<const BufferConfig> buffers, std::string_view name) {
  const auto buffer = std::ranges::find(buffers, name, &BufferConfig::name);
  return buffer == buffers.end() ? std::nullopt : std::optional<std::size_t>(buffer - buffers.begin());
}

bool is_swap_target(std::span<const BufferConfig> buffers, std::size_t index) {
  return std::ranges::contains(buffers, std::optional(index), &BufferConfig::swap_index);
}

std::vector<BufferConfig> read_buffer_configs(const TomlTable& table, ExpressionContext& context) {
  const auto entries = table.list_entries();
  if (entries.size() > max_buffer_count) {
    table.throw_error(
        fmt::format("there are {} buffers; expected at most {}", entries.size(), max_buffer_count));
  }
  std::vector<BufferConfig> buffers;
  buffers.reserve(entries.size());
  for (const auto& [name, value] : entries) {
    buffers.push_back(read_buffer_config(name, value.as<TomlTable>(), context));
    context.add_suggested_name(name);
  }
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const auto swap_value = entries[index].second.as<TomlTable>().find("swap");
    if (swap_value) resolve_swap(buffers, index, *swap_value);
  }
  return buffers;
}

}  // namespace plumbline::backends::device
