#include "simulators/gen/assembler/symbol_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "support/spelling.hpp"

namespace plumbline::simulators::gen {
namespace {

constexpr unsigned max_threads_per_group = 64;

/// The highest binding index of a buffer. Higher indices select shared local memory and stateless memory.
constexpr unsigned max_binding_index = 0xEF;

}  // namespace

SymbolTable::SymbolTable(TokenStream& tokens, Program& program) : tokens_(tokens) {
  bool has_thread_count = false;
  for (Token keyword = tokens.peek_token(); !tokens.accept_token("begin"); keyword = tokens.peek_token()) {
    if (tokens.accept_token("curbe")) {
      parse_curbe_initializer(parse_register_array(Storage::curbe), program.curbe);
    } else if (tokens.accept_token("reg")) {
      parse_register_array(Storage::temporary);
    } else if (tokens.accept_token("bind")) {
      parse_binding();
    } else if (tokens.accept_token("threads")) {
      if (std::exchange(has_thread_count, true)) tokens.throw_error(keyword, "'threads' is declared twice");
      program.threads_per_group = tokens.parse_integer("the thread count", {1, max_threads_per_group});
    } else {
      tokens.throw_unexpected_token("curbe, reg, bind, threads or 'begin:'");
    }
  }
  tokens.expect_token(":");
  allocate_registers(program);
}

const SymbolTable::RegisterArray& SymbolTable::parse_register_array(Storage storage) {
  const Token name = tokens_.expect_identifier("a register name");
  if (std::ranges::contains(arrays_, name.text, &RegisterArray::name)) {
    tokens_.throw_error(name, fmt::format("'{}' is declared twice", name.text));
  }
  RegisterArray array{.name = name.text, .storage = storage};
  if (tokens_.accept_token("[")) {
    array.register_count = tokens_.parse_integer("the register count", {1, reserved_register - 1});
    tokens_.expect_token("]");
  }
  used_register_count_ += array.register_count;
  if (used_register_count_ > reserved_register) {
    tokens_.throw_error(
        name, fmt::format("'{}' needs registers up to r{}, but the last usable register is r{}", name.text,
                          used_register_count_ - 1, reserved_register - 1));
  }
  return arrays_.emplace_back(array);
}

void SymbolTable::parse_curbe_initializer(const RegisterArray& array, std::vector<std::uint32_t>& curbe) {
  std::size_t register_offset = curbe.size();
  curbe.resize(curbe.size() + array.register_count * dwords_per_register);
  if (!tokens_.accept_token("=")) return;
  tokens_.expect_token("{");
  const bool has_outer_braces = tokens_.accept_token("{");
  for (;; register_offset += dwords_per_register) {
    if (register_offset == curbe.size()) {
      tokens_.throw_error(
          tokens_.peek_token(),
          fmt::format("'{}' has more initializers than its {} registers", array.name, array.register_count));
    }
    for (unsigned index = 0; !tokens_.accept_token("}"); ++index) {
      if (index > 0) tokens_.expect_token(",");
      if (index == dwords_per_register) {
        tokens_.throw_error(
            tokens_.peek_token(),
            "a register initializer has at most 8 values; use one pair of braces per register");
      }
      curbe[register_offset + index] = tokens_.parse_literal().bits;
    }
    if (!tokens_.accept_token(",")) break;
    tokens_.expect_token("{");
  }
  if (has_outer_braces) tokens_.expect_token("}");
}

void SymbolTable::parse_binding() {
  const Token name = tokens_.expect_identifier("a binding name");
  const unsigned binding_index = tokens_.parse_integer("the binding index", {0, max_binding_index});
  if (!binding_indices_.emplace(name.text, binding_index).second) {
    tokens_.throw_error(name, fmt::format("binding '{}' is declared twice", name.text));
  }
}

// The hardware loads the CURBE at r1, so its arrays are allocated before all others.
void SymbolTable::allocate_registers(Program& program) {
  program.curbe_register_count = program.curbe.size() / dwords_per_register;
  unsigned next_curbe_register = 1;
  unsigned next_temporary_register = 1 + program.curbe_register_count;
  for (RegisterArray& array : arrays_) {
    unsigned& next_register = array.storage == Storage::curbe ? next_curbe_register : next_temporary_register;
    array.first_register = std::exchange(next_register, next_register + array.register_count);
    for (unsigned index = 0; index < array.register_count; ++index) {
      program.register_names[array.first_register + index] =
          fmt::format("{}{}", array.name, index == 0 ? "" : std::to_string(index));
    }
  }
}

std::optional<unsigned> SymbolTable::find_register(const Token& name) const {
  for (const RegisterArray& array : arrays_) {
    const std::optional<unsigned> index = parse_index_suffix(name.text, array.name);
    if (!index) continue;
    if (*index < array.register_count) return array.first_register + *index;
    tokens_.throw_error(name, fmt::format("'{}' denotes register {} of '{}', which has only {}", name.text,
                                          *index, array.name, array.register_count));
  }
  return std::nullopt;
}

unsigned SymbolTable::resolve_binding(const Token& name) const {
  if (const auto binding = binding_indices_.find(name.text); binding != binding_indices_.end())
    return binding->second;
  const auto candidates = list_names(binding_indices_, [](const auto& binding) { return binding.first; });
  tokens_.throw_error(
      name, fmt::format("undeclared binding '{}'{}", name.text, format_suggestion(name.text, candidates)));
}

std::string SymbolTable::format_register_suggestion(std::string_view name) const {
  return format_suggestion(name, list_names(arrays_, &RegisterArray::name));
}

}  // namespace plumbline::simulators::gen
