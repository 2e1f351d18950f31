#pragma once

#include "simulators/gen/assembler/symbol_table.hpp"
#include "simulators/gen/assembler/token_stream.hpp"

namespace plumbline::simulators::gen {

/// Parses register operands such as `X2.f3<0,1,0>`.
class OperandParser {
 public:
  OperandParser(TokenStream& tokens, const SymbolTable& symbols) : tokens_(tokens), symbols_(symbols) {}

  Operand parse_destination(unsigned channel_count);

  /// Parses a source operand. An illegal region is replaced with a legal equivalent if there is one.
  Operand parse_source(unsigned channel_count);

  /// Parses the first of the `register_count` registers of a message's payload or response.
  Operand parse_message_operand(unsigned register_count);

  /// Parses `fA.B` and returns the value for Instruction::flag_index.
  unsigned parse_flag_index();

 private:
  Operand parse_typed_register();
  Operand resolve_register(const Token& name) const;

  /// `max_byte_offset` is relative to the start of the operand's first register.
  void check_register_limit(const Token& location, const Operand& operand, unsigned max_byte_offset) const;

  TokenStream& tokens_;
  const SymbolTable& symbols_;
};

/// Negates Literal::bits. Literal::written_value is unchanged, for error messages.
Literal negate_literal(Literal literal);

/// Chooses the type of an immediate from the other operands of `instruction`, which must already be set.
/// Throws IllegalInstructionError if the value does not fit.
Operand make_immediate_operand(const Literal& literal, const Instruction& instruction);

}  // namespace plumbline::simulators::gen
