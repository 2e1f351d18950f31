#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "simulators/gen/assembler/token_stream.hpp"
#include "simulators/gen/isa/program.hpp"

namespace plumbline::simulators::gen {

/// The register that holds a copy of r0 for the end-of-thread message, so programs cannot use it.
inline constexpr unsigned reserved_register = general_register_count - 1;

/// The register arrays and bindings that are declared before `begin:`.
class SymbolTable {
 public:
  /// Parses up to and including `begin:`, and sets the thread count, CURBE and register names of `program`.
  SymbolTable(TokenStream& tokens, Program& program);

  /// The number of the general register that `name` denotes: a declared name with an optional index.
  std::optional<unsigned> find_register(const Token& name) const;

  /// Returns the binding index. Throws InputError if `name` is not declared.
  unsigned resolve_binding(const Token& name) const;

  /// "; did you mean 'x'?" for a declared register similar to `name`, or an empty string.
  std::string format_register_suggestion(std::string_view name) const;

 private:
  enum class Storage { curbe, temporary };

  struct RegisterArray {
    std::string_view name;
    Storage storage = Storage::temporary;
    unsigned register_count = 1;
    unsigned first_register = 0;
  };

  const RegisterArray& parse_register_array(Storage storage);
  void parse_curbe_initializer(const RegisterArray& array, std::vector<std::uint32_t>& curbe);
  void parse_binding();
  void allocate_registers(Program& program);

  TokenStream& tokens_;
  std::vector<RegisterArray> arrays_;  ///< In declaration order. The first match resolves an ambiguous name.
  std::map<std::string_view, unsigned> binding_indices_;
  unsigned used_register_count_ = 1;  ///< The number of registers allocated so far, including r0.
};

/// The names of `entries`, as candidates for format_suggestion.
std::vector<std::string> list_names(const auto& entries, auto get_name) {
  std::vector<std::string> names;
  names.reserve(entries.size());
  for (const auto& entry : entries) names.emplace_back(std::invoke(get_name, entry));
  return names;
}

}  // namespace plumbline::simulators::gen
