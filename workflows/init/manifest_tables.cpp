#include "workflows/init/manifest_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "model/integrators.hpp"
#include "support/text.hpp"
#include "support/toml/writer.hpp"
#include "workflows/init/buffer_inference.hpp"
#include "workflows/init/name_heuristics.hpp"
#include "workflows/init/usage_heuristics.hpp"

namespace plumbline::workflows {
namespace {

using backends::Language;
using ParameterKind = DeclaredParameter::Kind;

constexpr int default_group_size = 64;
constexpr int max_group_size = 1024;

/// Replaces every byte that is not printable ASCII, because source text may be invalid in a TOML comment.
std::string format_trailing_comment(std::string text) {
  std::ranges::replace_if(text, [](char character) { return character < ' ' || character > '~'; }, '.');
  return "  # " + text + "\n";
}

std::string format_scheme_line() {
  std::vector<std::string> alternatives;
  for (const Integrator& integrator : std::span(integrators).subspan(1))
    alternatives.emplace_back(integrator.name);
  return fmt::format("scheme = \"{}\"  # CHECK: or {}\n", integrators.front().name,
                     join_strings(alternatives, ", "));
}

/// Without a typed buffer, any use of `float` implies f32, because a plugin's interface always uses double.
std::string_view infer_precision(const TokenSequence& tokens, std::span<const InferredBuffer> buffers) {
  for (const InferredBuffer& buffer : buffers) {
    const DeclaredParameter& parameter = buffer.parameter;
    const auto type =
        parameter.struct_members.empty() ? parameter.type : parameter.struct_members.front().type;
    if (!buffer.fields.empty() && type && is_floating_point(type->scalar)) return get_enum_name(type->scalar);
  }
  return tokens.contains_any_of({"float"}) ? "f32" : "f64";
}

class DeviceManifestWriter {
 public:
  DeviceManifestWriter(const TokenSequence& tokens, const SourceDeclarations& declarations,
                       const Language& language)
      : tokens_(tokens),
        declarations_(declarations),
        language_(language),
        buffers_(infer_buffers(declarations.kernels, language)) {
    for (const InferredBuffer& buffer : buffers_) {
      bodies_per_thread_ = std::max(bodies_per_thread_, buffer.bodies_per_element);
    }
    for (const DeclaredConstant& constant : declarations.constants) {
      if (constant.value >= 1 && constant.value <= max_group_size && is_group_size_name(constant.name)) {
        group_size_ = static_cast<int>(constant.value);
      }
    }
  }

  std::string format_tables() {
    // The contract is formatted last, because it depends on `passed_quantities_`.
    std::string tables = format_defines_table() + format_parameters_table() + format_buffers_table();
    for (const DeclaredKernel& kernel : declarations_.kernels) tables += format_pass_table(kernel);
    tables.insert(0, format_contract_table());
    if (bodies_per_thread_ == 1) return tables;
    return fmt::format("pad = {}  # CHECK: the components of a vector appear to be different bodies\n{}",
                       bodies_per_thread_, tables);
  }

 private:
  bool has_field(std::string_view quantity) const {
    return std::ranges::any_of(buffers_,
                               [&](const InferredBuffer& buffer) { return buffer.has_field(quantity); });
  }

  bool needs_zeroing(const InferredBuffer& buffer) const {
    const DeclaredParameter& parameter = buffer.parameter;
    return buffer.has_any_field({"ax", "ay", "az", "potential"}) &&
           is_only_accumulated(parameter.array_name.empty() ? parameter.name : parameter.array_name, tokens_);
  }

  std::string infer_argument(const DeclaredParameter& parameter) {
    const auto& type = parameter.type;
    if (parameter.name.empty()) return "_";
    if (parameter.kind == ParameterKind::buffer || !parameter.struct_members.empty()) return parameter.name;
    if (parameter.kind == ParameterKind::local_memory) {
      return fmt::format("local({} * {})", group_size_,
                         type ? std::to_string(type->get_array_stride(language_)) : placeholder_value);
    }
    std::string quantity = infer_parameter_quantity(parameter.name);
    if (type && (type->component_count > 1 || (!is_floating_point(type->scalar) && quantity != "n"))) {
      return placeholder_value;
    }
    if (quantity == "eps" && is_added_without_squaring(parameter.name, tokens_)) quantity += '2';
    passed_quantities_.insert(quantity);
    return quantity;
  }

  std::string format_pointer_struct(const DeclaredParameter& parameter) {
    std::vector<std::string> items;
    for (const DeclaredParameter& member : parameter.member_parameters) {
      const std::string argument = infer_argument(member);
      const bool needs_cast =
          member.kind == ParameterKind::value && member.type && argument != placeholder_value;
      items.push_back(
          format_toml_string(needs_cast ? fmt::format("{}({})", member.type->scalar, argument) : argument));
    }
    return "[" + join_strings(items, ", ") + "]";
  }

  /// The parameter's value, followed by `separator` and a comment that ends the line.
  std::string format_argument(const DeclaredParameter& parameter, const std::string& separator) {
    if (!parameter.member_parameters.empty()) {
      return format_pointer_struct(parameter) + separator +
             format_trailing_comment(parameter.declaration_text);
    }
    const std::string argument = infer_argument(parameter);
    std::string comment = parameter.name.empty() ? "not used" : parameter.declaration_text;
    if (argument == "eps") comment += "; CHECK: use eps2 unless the kernel squares it";
    return format_toml_string(argument) + separator + format_trailing_comment(comment);
  }

  /// The contract line for a quantity that is not passed to the kernel. Its value is that of a constant with
  /// a matching name, or else `default_value`. If that is empty, there is no line.
  std::string format_fixed_value(std::string_view key, TokenSet quantities,
                                 std::string_view default_value) const {
    if (std::ranges::find_first_of(passed_quantities_, quantities) != passed_quantities_.end()) return {};
    for (const DeclaredConstant& constant : declarations_.constants) {
      const std::string quantity = infer_parameter_quantity(constant.name);
      if (!is_any_of(quantity, quantities)) continue;
      const bool is_length = quantity == "eps" && !is_added_without_squaring(constant.name, tokens_);
      return fmt::format("{} = {}  # CHECK: the value of {}{}\n", is_length ? "fixed_eps" : key,
                         constant.value, constant.name,
                         is_length ? "; use fixed_eps2 unless the kernel squares it" : "");
    }
    if (default_value.empty()) return {};
    return fmt::format("{} = {}  # CHECK: no parameter was recognized as {}\n", key, default_value,
                       *quantities.begin());
  }

  std::string format_contract_table() const {
    std::string table = fmt::format("\n[contract]\nprecision = \"{}\"\n", infer_precision(tokens_, buffers_));
    if (has_field("potential")) table += "potential = true\n";
    if (has_field("vx")) {
      table += format_scheme_line() + format_fixed_value("fixed_dt", {"dt"}, "\"?\"");
      table += passed_quantities_.contains("damping")
                   ? "damping = 1  # the factor that is passed to the kernel\n"
                   : format_fixed_value("damping", {"damping"}, "");
    }
    table +=
        format_fixed_value("fixed_G", {"G"}, "1") + format_fixed_value("fixed_eps2", {"eps2", "eps"}, "0");
    if (!has_field("m")) table += "fixed_mass = 1  # CHECK: no field was recognized as the mass\n";
    return table +
           "# If the kernel supports only some inputs, `plumbline check` prints the lines to add here.\n";
  }

  std::string format_defines_table() const {
    std::string lines;
    for (const std::string& name : declarations_.undefined_macros) {
      lines += fmt::format("# {} = \"?\"  # CHECK: used, but not defined in this file\n", name);
    }
    return lines.empty() ? "" : "\n[defines]\n" + lines;
  }

  std::string format_parameters_table() {
    std::string lines;
    std::set<std::string> written_names;
    for (const auto* parameters : {&declarations_.symbols, &declarations_.kernels.front().parameters}) {
      for (const DeclaredParameter& parameter : *parameters) {
        if (!parameter.is_set_by_name || !written_names.insert(parameter.name).second) continue;
        const std::string key =
            parameter.name.contains('.') ? format_toml_string(parameter.name) : parameter.name;
        lines += key + " = " + format_argument(parameter, "");
      }
    }
    return lines.empty() ? "" : "\n[parameters]\n" + lines;
  }

  std::string format_buffer_entry(const InferredBuffer& buffer) const {
    std::vector<std::string> entries;
    const auto add_entry = [&](std::string_view key, const std::string& value) {
      if (!value.empty()) entries.push_back(fmt::format("{} = {}", key, format_toml_string(value)));
    };
    add_entry("values", join_strings(buffer.values, " "));
    add_entry("fields", join_strings(buffer.fields, " "));
    add_entry("swap", buffer.swap_target);
    add_entry("role", buffer.is_updated_in_place ? "updated" : needs_zeroing(buffer) ? "zeroed" : "");
    return fmt::format("{} = {{ {} }}", buffer.parameter.name, join_strings(entries, ", ")) +
           format_trailing_comment(buffer.parameter.declaration_text);
  }

  std::string format_buffers_table() {
    std::string table = "\n[buffers]  # CHECK: the fields are inferred from names; _ is an unused field\n";
    for (const InferredBuffer& buffer : buffers_) {
      table += format_buffer_entry(buffer);
      if (buffer.values.empty()) continue;
      for (const auto* members : {&buffer.parameter.header_members, &buffer.parameter.struct_members}) {
        for (const DeclaredVariable& member : *members)
          passed_quantities_.insert(infer_parameter_quantity(member.name));
      }
    }
    return table;
  }

  std::string format_entry_line(const DeclaredKernel& kernel) const {
    if (!language_.has_named_entries) return {};
    if (kernel.template_parameters.empty()) return "entry = " + format_toml_string(kernel.name) + "\n";
    const std::vector<std::string> placeholders(kernel.template_parameters.size(), "{?}");
    return "entry = " +
           format_toml_string(fmt::format("{}<{}>", kernel.name, join_strings(placeholders, ", "))) +
           format_trailing_comment("CHECK: " + join_strings(kernel.template_parameters, ", "));
  }

  std::string format_pass_table(const DeclaredKernel& kernel) {
    std::string table =
        declarations_.kernels.size() > 1
            ? "\n[[pass]]  # CHECK: passes run in this order; delete those that are not needed\n"
            : "\n[[pass]]\n";
    table += format_entry_line(kernel);
    table += bodies_per_thread_ > 1
                 ? fmt::format("threads = \"padded / {0}\"  # CHECK: one thread per {0} bodies\n",
                               bodies_per_thread_)
                 : "threads = \"n\"  # CHECK: one thread per body\n";
    if (!kernel.has_fixed_group_size && bodies_per_thread_ == 1) {
      table += fmt::format("group = {}  # CHECK: the group size in your host code\n", group_size_);
    }
    if (declarations_.has_dynamic_shared_memory) {
      table += fmt::format("shared = \"{} * 32\"  # CHECK: bytes of extern __shared__ memory\n", group_size_);
    }
    table += "args = [\n";
    for (const DeclaredParameter& parameter : kernel.parameters) {
      if (!parameter.is_set_by_name) table += "  " + format_argument(parameter, ",");
    }
    return table + "]\n";
  }

  const TokenSequence& tokens_;
  const SourceDeclarations& declarations_;
  Language language_;
  std::vector<InferredBuffer> buffers_;
  std::size_t bodies_per_thread_ = 1;
  int group_size_ = default_group_size;
  std::set<std::string>
      passed_quantities_;  ///< The quantities that the arguments and buffers so far provide.
};

}  // namespace

std::string format_plugin_tables(const TokenSequence& tokens) {
  std::string table =
      fmt::format("\n[contract]\nprecision = \"{}\"  # CHECK: f32 or f64\n", infer_precision(tokens, {}));
  if (tokens.contains_any_of({"plumbline_step"})) table += format_scheme_line();
  return table +
         "# potential = true      # if the kernel computes the potential\n"
         "# deterministic = true  # if equal inputs give bit-identical outputs\n";
}

std::string format_device_tables(const TokenSequence& tokens, const SourceDeclarations& declarations,
                                 const Language& language) {
  return DeviceManifestWriter(tokens, declarations, language).format_tables();
}

}  // namespace plumbline::workflows
