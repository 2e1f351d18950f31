#include "backends/device/kernel_config.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/manifest/backend_kind.hpp"
#include "support/errors.hpp"

namespace plumbline::backends::device {
namespace {

std::vector<std::pair<std::string, TextTemplate>> read_replacements(const Manifest& manifest,
                                                                    ExpressionContext& context) {
  std::vector<std::pair<std::string, TextTemplate>> replacements;
  const auto table = manifest.table.get_optional<TomlTable>("replace");
  if (!table) return replacements;
  if (!get_language(manifest.kind).supports_replacements) {
    table->throw_error(fmt::format("kind = {}, but only OpenCL and GLSL support [replace]", manifest.kind));
  }
  for (const auto& [placeholder, value] : table->list_entries()) {
    const std::string text = value.format_literal();
    if (placeholder.empty() || placeholder.contains('\n') || text.contains('\n')) {
      value.throw_error("a [replace] entry needs a nonempty key, and no line break in its key or value");
    }
    replacements.emplace_back(placeholder, context.parse_template(text, value.get_location()));
  }
  return replacements;
}

/// Two buffers may store the same quantity, such as a position that one pass updates and another copies to an
/// output. The result is read from the field with the highest priority.
enum class ResultPriority { preserved_mass, updated_in_place, output, swapped_output };

ResultPriority get_result_priority(const DeviceKernelConfig& config, const ResultField& result) {
  const BufferConfig& buffer = config.buffers[result.buffer_index];
  if (buffer.fields[result.field_index].is_preserved) return ResultPriority::preserved_mass;
  if (buffer.swap_index) return ResultPriority::swapped_output;
  return buffer.role == BufferRole::updated ? ResultPriority::updated_in_place : ResultPriority::output;
}

void add_result_candidate(DeviceKernelConfig& config, Variable quantity, const ResultField& candidate) {
  std::optional<ResultField>& selected = config.result_fields[quantity];
  const ResultPriority priority = get_result_priority(config, candidate);
  if (!selected || priority > get_result_priority(config, *selected)) {
    selected = candidate;
  } else if (priority == get_result_priority(config, *selected) && quantity != Variable::mass) {
    const BufferConfig& buffer = config.buffers[candidate.buffer_index];
    throw InputError(
        fmt::format("{}: both '{}' and '{}' store the result {}; replace one of the fields with _",
                    buffer.location, config.buffers[selected->buffer_index].name, buffer.name, quantity));
  }
}

void select_result_fields(DeviceKernelConfig& config) {
  for (std::size_t buffer_index = 0; buffer_index < config.buffers.size(); ++buffer_index) {
    const BufferConfig& buffer = config.buffers[buffer_index];
    if (!buffer.is_read_back()) continue;
    for (std::size_t field_index = 0; field_index < buffer.fields.size(); ++field_index) {
      if (const auto quantity = buffer.fields[field_index].get_quantity()) {
        add_result_candidate(config, *quantity, {buffer_index, field_index});
      }
    }
  }
}

/// Throws InputError unless the passes and buffers provide every result that the contract declares.
void validate_results(const DeviceKernelConfig& config, const TomlTable& table) {
  const auto require_results = [&](std::span<const Variable> quantities, std::string_view advice) {
    for (const Variable quantity : quantities) {
      if (config.result_fields[quantity]) continue;
      table.throw_error(fmt::format("no buffer receives {}; {}", quantity, advice));
    }
  };
  const Contract& contract = config.contract;
  const bool has_forces = config.has_stage(Stage::forces);
  if (contract.scheme.has_value() != config.has_stage(Stage::step)) {
    table.throw_error(contract.scheme ? "the contract has a scheme, but no pass runs in \"step\""
                                      : "a pass runs in \"step\", but the contract has no scheme");
  }
  if (!contract.scheme && !has_forces) table.throw_error("no pass runs in \"forces\"");
  if (has_forces) {
    require_results(
        acceleration_variables,
        "add it to a buffer's fields, or set the contract's scheme if the kernel takes time steps");
  }
  if (contract.potential) {
    require_results(std::array{Variable::potential}, "the contract has potential = true");
    if (!has_forces) {
      table.throw_error(R"(the contract has potential = true, so a pass needs runs = ["forces", "step"])");
    }
  }
  if (!contract.scheme) return;
  const std::string_view advice = R"(a step must store it in a buffer with swap = "..." or role = "updated")";
  require_results(velocity_variables, advice);
  if (std::ranges::any_of(get_integrator(*contract.scheme).stages, &IntegratorStage::changes_position)) {
    require_results(position_variables, advice);
  }
}

}  // namespace

bool DeviceKernelConfig::has_stage(Stage stage) const {
  return std::ranges::any_of(passes, [stage](const PassConfig& pass) { return pass.runs_in_stage(stage); });
}

bool DeviceKernelConfig::keeps_state_on_device() const {
  const auto is_kept_on_device = [this](Variable quantity) {
    if (!result_fields[quantity]) return true;
    const BufferConfig& buffer = buffers[result_fields[quantity]->buffer_index];
    return buffer.role == BufferRole::updated || buffer.swap_index.has_value();
  };
  return std::ranges::all_of(position_variables, is_kept_on_device) &&
         std::ranges::all_of(velocity_variables, is_kept_on_device);
}

DeviceKernelConfig read_kernel_config(const Manifest& manifest) {
  const TomlTable& table = manifest.table;
  ExpressionContext context(manifest);
  DeviceKernelConfig config{
      .contract = manifest.contract,
      .include_directories = manifest.sources.include_directories,
      .compiler_flags = manifest.sources.flags,
      .replacements = read_replacements(manifest, context),
      .padding_multiple = context.parse_optional_key(table, "pad", "1", ExpressionScope::call),
      .padding_mode = table.get_or("pad_with", PaddingMode::zero),
      .sanitizer_body_count = table.get_or<std::uint64_t>("inspect_n"),
      .buffers = read_buffer_configs(table.get<TomlTable>("buffers"), context)};
  if (config.padding_multiple.uses_variable(Variable::padded_body_count)) {
    config.padding_multiple.throw_error("uses padded, which is computed from pad");
  }
  table.find("parameters");  // Marks the key as valid even if there is no pass to read it.
  const auto pass_tables = table.get<std::vector<TomlTable>>("pass");
  if (pass_tables.size() > max_pass_count) {
    table.throw_error(
        fmt::format("there are {} passes; expected at most {}", pass_tables.size(), max_pass_count));
  }
  for (const TomlTable& pass_table : pass_tables) {
    config.passes.push_back(read_pass_config(pass_table, manifest, config.buffers, context));
  }
  table.reject_unknown_keys();
  select_result_fields(config);
  validate_results(config, table);
  return config;
}

}  // namespace plumbline::backends::device
