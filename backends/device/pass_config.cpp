#include "backends/device/pass_config.hpp"

#include <fmt/core.h>

#include "backends/manifest/backend_kind.hpp"

namespace plumbline::backends::device {
namespace {

constexpr ExpressionScope launch_scope = ExpressionScope::launch;

class PassReader {
 public:
  PassReader(const Manifest& manifest, std::span<const BufferConfig> buffers, ExpressionContext& context)
      : manifest_(manifest), language_(get_language(manifest.kind)), buffers_(buffers), context_(context) {}

  PassConfig read_pass(const TomlTable& table) {
    const Stage default_stage = manifest_.contract.scheme ? Stage::step : Stage::forces;
    PassConfig pass{.location = table.get_location(),
                    .sources = table.get_or("source", manifest_.sources.files),
                    .entry = read_entry(table),
                    .shared_bytes = context_.parse_optional_key(table, "shared", "0", launch_scope),
                    .repeat_count = context_.parse_optional_key(table, "repeat", "1", launch_scope),
                    .condition = context_.parse_optional_key(table, "when", "1", launch_scope),
                    .stages = table.get_or("runs", std::vector{default_stage})};
    if (pass.sources.empty()) table.throw_error("source is missing; set it in this pass or at the top level");
    if (pass.repeat_count.uses_variable(Variable::repeat_index)) {
      pass.repeat_count.throw_error("uses k; repeat cannot depend on its own counter");
    }
    read_launch_sizes(table, pass);
    read_defines(table, pass);
    for (const TomlValue& value : table.get_or<std::vector<TomlValue>>("args")) {
      pass.arguments.push_back(read_argument(value));
    }
    for (const TomlTable* parent : {&manifest_.table, &table}) {
      if (const auto parameters = parent->get_optional<TomlTable>("parameters")) {
        read_parameters(*parameters, "", pass);
      }
    }
    return pass;
  }

 private:
  TextTemplate read_entry(const TomlTable& table) {
    const std::string entry =
        language_.has_named_entries ? table.get<std::string>("entry") : table.get_or<std::string>("entry");
    return context_.parse_template(entry, table.get_location());
  }

  std::vector<Expression> read_extent(const TomlValue& value) {
    std::vector<Expression> sizes;
    for (const TomlValue& size : value.as<std::vector<TomlValue>>()) {
      sizes.push_back(context_.parse_expression(size, launch_scope));
    }
    if (sizes.empty() || sizes.size() > 3) {
      value.throw_error(fmt::format("the launch size has {} dimensions; expected 1 to 3", sizes.size()));
    }
    return sizes;
  }

  void read_launch_sizes(const TomlTable& table, PassConfig& pass) {
    const auto threads = table.find("threads");
    const auto groups = table.find("groups");
    if (threads && groups) groups->throw_error("set either threads or groups, not both");
    pass.grid_size_counts_groups = groups.has_value();
    pass.grid_size = threads || groups
                         ? read_extent(threads ? *threads : *groups)
                         : std::vector{context_.parse_expression("padded", pass.location, launch_scope)};
    if (const auto group_size = table.find("group")) pass.group_size = read_extent(*group_size);
  }

  void read_defines(const TomlTable& table, PassConfig& pass) {
    for (const std::string& define : manifest_.sources.defines) {
      const auto [name, value] = split_define(define);
      pass.defines[name] = context_.parse_template(value, manifest_.table.at("defines").get_location());
    }
    if (const auto pass_defines = table.get_optional<TomlTable>("defines")) {
      for (const auto& [name, value] : pass_defines->list_entries()) {
        pass.defines[name] = context_.parse_template(value.format_literal(), value.get_location());
      }
    }
  }

  /// Flattens nested tables, because TOML parses the unquoted key `params.count` as one.
  void read_parameters(const TomlTable& table, const std::string& prefix, PassConfig& pass) {
    for (const auto& [name, value] : table.list_entries()) {
      if (value.get_type() == TomlValue::Type::table) {
        read_parameters(value.as<TomlTable>(), prefix + name + ".", pass);
      } else {
        pass.parameters[prefix + name] = read_argument(value);
      }
    }
  }

  ArgumentConfig read_argument(const TomlValue& value) {
    return value.get_type() == TomlValue::Type::array ? read_list_argument(value)
                                                      : read_single_argument(value);
  }

  /// A list is a vector if all its items are numbers, and otherwise a struct with pointers.
  ArgumentConfig read_list_argument(const TomlValue& value) {
    using Kind = ArgumentConfig::Kind;
    ArgumentConfig argument{.kind = Kind::numbers, .text = "[...]", .location = value.get_location()};
    for (const TomlValue& item : value.as<std::vector<TomlValue>>()) {
      const ArgumentConfig& member = argument.members.emplace_back(read_single_argument(item));
      if (member.kind == Kind::local_memory) item.throw_error("local(...) is not allowed in a list");
      if (member.kind == Kind::numbers) argument.expressions.push_back(member.expressions.front());
    }
    if (argument.members.empty()) value.throw_error("the list is empty; expected at least one item");
    if (argument.expressions.size() == argument.members.size()) return argument;
    if (!language_.has_pointer_structs) {
      value.throw_error("a list that contains buffers is a struct of pointers, which only CUDA supports");
    }
    argument.kind = Kind::pointer_struct;
    return argument;
  }

  ArgumentConfig read_single_argument(const TomlValue& value) {
    using Kind = ArgumentConfig::Kind;
    ArgumentConfig argument{
        .kind = Kind::numbers, .text = value.format_literal(), .location = value.get_location()};
    if (const auto buffer_index = find_buffer_index(buffers_, argument.text)) {
      argument.kind = Kind::buffer;
      argument.buffer_index = *buffer_index;
    } else if (argument.text == "_") {
      argument.kind = Kind::null;
    } else if (argument.text.starts_with("local(") || argument.text.starts_with("local (")) {
      argument.kind = Kind::local_memory;
      const std::string size_text = argument.text.substr(std::string_view("local").size());
      argument.expressions = {context_.parse_expression(size_text, argument.location, launch_scope)};
    } else {
      argument.expressions = {context_.parse_expression(value, launch_scope)};
    }
    return argument;
  }

  const Manifest& manifest_;
  Language language_;
  std::span<const BufferConfig> buffers_;
  ExpressionContext& context_;
};

}  // namespace

PassConfig read_pass_config(const TomlTable& table, const Manifest& manifest,
                            std::span<const BufferConfig> buffers, ExpressionContext& context) {
  return PassReader(manifest, buffers, context).read_pass(table);
}

}  // namespace plumbline::backends::device
