#include "simulators/gen/assembler/assembler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "simulators/gen/assembler/mnemonics.hpp"
#include "simulators/gen/assembler/operand_parser.hpp"
#include "simulators/gen/isa/messages.hpp"
#include "simulators/gen/isa/regions.hpp"
#include "simulators/gen/isa/validation.hpp"
#include "support/files.hpp"
#include "support/spelling.hpp"

namespace plumbline::simulators::gen {
namespace {

constexpr std::size_t max_assembly_bytes = std::size_t{64} << 20U;
constexpr std::size_t max_instruction_count = std::size_t{1} << 18U;

/// The first instruction of every program saves r0 for the last, which sends it to the thread spawner.
constexpr Instruction prologue_instruction{
    .channel_count = 8,
    .destination = {.file = RegisterFile::general,
                    .register_number = reserved_register,
                    .region = packed_destination_region},
    .sources = {Operand{.file = RegisterFile::general, .region = packed_source_region}}};
constexpr Instruction end_of_thread_instruction{
    .opcode = Opcode::send,
    .channel_count = max_channel_count,
    .shared_function = SharedFunction::thread_spawner,
    .sources = {Operand{.file = RegisterFile::general, .register_number = reserved_register},
                Operand{.file = RegisterFile::immediate, .immediate = end_of_thread_descriptor}}};

class Assembler {
 public:
  Assembler(std::string_view source, const std::string& file_name)
      : tokens_(source, file_name),
        program_{.file_name = file_name},
        symbols_(tokens_, program_),
        operand_parser_(tokens_, symbols_) {}

  Program assemble_program() && {
    part_tokens_.fill(tokens_.peek_token());
    emit_instruction(prologue_instruction);
    while (!tokens_.is_next_token("end")) parse_statement();
    part_tokens_.fill(tokens_.consume_token());
    emit_instruction(end_of_thread_instruction);
    if (tokens_.peek_token().kind != Token::Kind::end_of_file)
      tokens_.throw_unexpected_token("nothing after 'end'");
    resolve_jumps();
    return std::move(program_);
  }

 private:
  struct UnresolvedJump {
    std::size_t instruction_index;
    Instruction instruction;
    Token label;
  };

  Token& get_part_token(InstructionPart part) { return part_tokens_[std::to_underlying(part)]; }

  /// Errors in `part` will be reported at the next token.
  void record_part_location(InstructionPart part) { get_part_token(part) = tokens_.peek_token(); }

  void parse_statement() {
    const Token name = tokens_.expect_identifier("an instruction, a label or 'end'");
    part_tokens_.fill(name);
    if (tokens_.accept_token(":")) {
      if (!label_indices_.emplace(name.text, program_.code.size()).second) {
        tokens_.throw_error(name, fmt::format("label '{}' is defined twice", name.text));
      }
    } else if (name.text == "jmp" || name.text == "jmpif") {
      parse_jump(name);
    } else if (name.text == "pred") {
      parse_predicated_block();
    } else {
      parse_instruction(name, {});
    }
  }

  void parse_predicated_block() {
    Instruction prototype{.predicate = Predicate::per_channel};
    parse_predicate("~", prototype);
    tokens_.expect_token("{");
    while (!tokens_.accept_token("}")) {
      const Token name = tokens_.expect_identifier("an instruction or '}'");
      if (std::ranges::contains(control_flow_keywords, name.text) || tokens_.is_next_token(":")) {
        tokens_.throw_error(
            name,
            fmt::format("'{}' is not allowed inside pred, which cannot contain pred, a jump, a label or end",
                        name.text));
      }
      part_tokens_.fill(name);
      parse_instruction(name, prototype);
    }
  }

  /// Parses `(f0.1)`, with an optional `inversion_operator` before the flag.
  void parse_predicate(std::string_view inversion_operator, Instruction& instruction) {
    tokens_.expect_token("(");
    instruction.is_predicate_inverted = tokens_.accept_token(inversion_operator);
    instruction.flag_index = operand_parser_.parse_flag_index();
    tokens_.expect_token(")");
  }

  void parse_jump(const Token& name) {
    Instruction jump{.opcode = Opcode::jmpi,
                     .destination = {.register_number = ip_register, .region = packed_destination_region},
                     .sources = {Operand{.register_number = ip_register},
                                 Operand{.file = RegisterFile::immediate, .type = DataType::d}}};
    if (name.text == "jmpif") {
      jump.predicate = Predicate::any_of_16;
      parse_predicate("!", jump);
    }
    unresolved_jumps_.push_back({program_.code.size(), jump, tokens_.expect_identifier("a label")});
    emit_instruction(jump);
  }

  /// A jump's distance is in bytes, relative to the next instruction.
  void resolve_jumps() {
    for (auto& [index, jump, label] : unresolved_jumps_) {
      const auto target = label_indices_.find(label.text);
      if (target == label_indices_.end())
        tokens_.throw_error(label, fmt::format("undefined label '{}'", label.text));
      jump.sources[1].immediate =
          static_cast<std::uint32_t>((target->second - (index + 1)) * sizeof(Encoding));
      program_.code[index] = encode_instruction(jump);
    }
  }

  /// Parses the instruction whose mnemonic is `name`. The caller has already set the predicate of
  /// `instruction`.
  void parse_instruction(const Token& name, Instruction instruction) try {
    if (name.text == "send") {
      parse_send(instruction);
    } else {
      const Mnemonic& mnemonic = resolve_mnemonic(name);
      instruction.opcode = mnemonic.opcode;
      instruction.condition = mnemonic.condition;
      instruction.math_function = mnemonic.math_function;
      instruction.channel_count = parse_execution_size();
      if (instruction.opcode == Opcode::cmp) parse_comparison_flag(instruction);
      parse_operands(mnemonic, instruction);
    }
    validate_instruction(instruction);
    emit_instruction(instruction);
  } catch (const IllegalInstructionError& error) {
    tokens_.throw_error(get_part_token(error.part), error.what());
  }

  const Mnemonic& resolve_mnemonic(const Token& name) const {
    const auto mnemonic = std::ranges::find(supported_mnemonics, name.text, &Mnemonic::name);
    if (mnemonic != supported_mnemonics.end()) return *mnemonic;
    if (std::ranges::contains(unsupported_mnemonics, name.text)) {
      tokens_.throw_error(name, fmt::format("instruction '{}' is not supported", name.text));
    }
    std::vector<std::string> candidates{"send"};
    for (const std::string_view keyword : control_flow_keywords) candidates.emplace_back(keyword);
    candidates.append_range(list_names(supported_mnemonics, &Mnemonic::name));
    tokens_.throw_error(
        name, fmt::format("unknown instruction '{}'{}", name.text, format_suggestion(name.text, candidates)));
  }

  unsigned parse_execution_size() {
    tokens_.expect_token("(");
    const Token size_token = tokens_.peek_token();
    const unsigned channel_count = tokens_.parse_integer("the execution size", {1, max_channel_count});
    if (!std::has_single_bit(channel_count)) {
      tokens_.throw_error(size_token,
                          fmt::format("the execution size is {}; expected 1, 2, 4, 8 or 16", channel_count));
    }
    tokens_.expect_token(")");
    return channel_count;
  }

  void parse_comparison_flag(Instruction& comparison) {
    tokens_.expect_token("(");
    const Token flag_token = tokens_.peek_token();
    const unsigned flag_index = operand_parser_.parse_flag_index();
    if (comparison.predicate != Predicate::none && flag_index != comparison.flag_index) {
      tokens_.throw_error(
          flag_token,
          "inside pred, cmp must write the predicate's flag, because an instruction encodes only one flag");
    }
    comparison.flag_index = flag_index;
    tokens_.expect_token(")");
  }

  void parse_operands(const Mnemonic& mnemonic, Instruction& instruction) {
    record_part_location(InstructionPart::destination);
    instruction.destination = operand_parser_.parse_destination(instruction.channel_count);
    for (unsigned index = 0; index < get_source_count(instruction.opcode); ++index) {
      if (index == 2 && !tokens_.is_next_token(",")) return use_destination_as_addend(instruction);
      tokens_.expect_token(",");
      record_part_location(get_source_part(index));
      const bool is_negated = mnemonic.negates_second_source && index == 1;
      Operand& source = instruction.sources[index];
      if (tokens_.is_literal_next()) {
        const Literal literal = tokens_.parse_literal();
        source = make_immediate_operand(is_negated ? negate_literal(literal) : literal, instruction);
      } else {
        source = operand_parser_.parse_source(instruction.channel_count);
        source.is_negated = is_negated;
      }
    }
    if (instruction.opcode == Opcode::cmp && instruction.destination.is_null()) {
      instruction.destination.type =
          std::ranges::max({instruction.sources[0].type, instruction.sources[1].type}, {}, get_type_size);
    }
  }

  /// Rewrites `fma d, a, b` as `fma d, d, a, b`.
  void use_destination_as_addend(Instruction& fma) {
    Operand addend = fma.destination;
    addend.region = {fma.channel_count, fma.channel_count, 1};
    addend.region = legalize_region(addend, fma.channel_count);
    fma.sources = {addend, fma.sources[0], fma.sources[1]};
    std::shift_right(part_tokens_.begin() + std::to_underlying(InstructionPart::destination),
                     part_tokens_.end(), 1);
  }

  const Message& resolve_message(const Token& name) const {
    const auto message = std::ranges::find(supported_messages, name.text, &Message::name);
    if (message != supported_messages.end()) return *message;
    tokens_.throw_error(
        name, fmt::format("message '{}' is not supported{}", name.text,
                          format_suggestion(name.text, list_names(supported_messages, &Message::name))));
  }

  void parse_send(Instruction& send) {
    const Message& message = resolve_message(tokens_.expect_identifier("a message name"));
    send.opcode = Opcode::send;
    send.channel_count = message.channel_count;
    send.shared_function = message.shared_function;
    tokens_.expect_token("(");
    const unsigned binding_index = symbols_.resolve_binding(tokens_.expect_identifier("a binding name"));
    send.sources[1] = {.file = RegisterFile::immediate, .immediate = message.descriptor | binding_index};
    tokens_.expect_token(")");
    tokens_.expect_token(",");
    record_part_location(InstructionPart::destination);
    send.destination = operand_parser_.parse_message_operand(message.get_response_register_count());
    send.destination.region = packed_destination_region;
    tokens_.expect_token(",");
    record_part_location(InstructionPart::first_source);
    send.sources[0] = operand_parser_.parse_message_operand(message.get_payload_register_count());
  }

  void emit_instruction(const Instruction& instruction) {
    const Token& opcode_token = get_part_token(InstructionPart::opcode);
    if (program_.code.size() == max_instruction_count) {
      tokens_.throw_error(opcode_token, fmt::format("the program exceeds the limit of {} instructions",
                                                    max_instruction_count));
    }
    program_.code.push_back(encode_instruction(instruction));
    program_.line_numbers.push_back(opcode_token.line);
  }

  TokenStream tokens_;
  Program program_;
  SymbolTable symbols_;
  OperandParser operand_parser_;
  std::array<Token, 5> part_tokens_;  ///< The first token of each InstructionPart of the current instruction.
  std::map<std::string_view, std::size_t> label_indices_;
  std::vector<UnresolvedJump> unresolved_jumps_;
};

}  // namespace

Program assemble_source(std::string_view source, const std::string& file_name) {
  return Assembler(source, file_name).assemble_program();
}

Program assemble_file(const std::filesystem::path& path) {
  return assemble_source(read_file(path, max_assembly_bytes), path);
}

}  // namespace plumbline::simulators::gen
