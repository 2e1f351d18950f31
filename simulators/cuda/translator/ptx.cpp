#include "simulators/cuda/translator/ptx.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "support/text.hpp"
#include "support/text_decoding.hpp"

namespace plumbline::simulators::cuda {
namespace {

struct InstructionTranslation {
  std::string_view opcode;
  std::string_view code_template;  ///< `$n` expands to operand n, and `@` to the simulator's namespace.
};

constexpr auto instruction_translations = std::to_array<InstructionTranslation>({
    {"rsqrt.approx.f32", "$0 = ::rsqrtf($1)"},
    {"rsqrt.approx.ftz.f32", "$0 = ::rsqrtf(@flush_subnormal($1))"},
    {"rsqrt.approx.f64", "$0 = ::rsqrt($1)"},
    {"rsqrt.approx.ftz.f64", "$0 = @clear_lower_word(::rsqrt(@flush_subnormal(@clear_lower_word($1))))"},
    {"rcp.approx.f32", "$0 = 1 / $1"},
    {"rcp.approx.ftz.f32", "$0 = @flush_subnormal(1 / @flush_subnormal($1))"},
    {"rcp.approx.ftz.f64",
     "$0 = @clear_lower_word(@flush_subnormal(1 / @flush_subnormal(@clear_lower_word($1))))"},
    {"sqrt.approx.f32", "$0 = ::sqrtf($1)"},
    {"sqrt.approx.ftz.f32", "$0 = ::sqrtf(@flush_subnormal($1))"},
    {"fma.rn.f32", "$0 = ::fmaf($1, $2, $3)"},
    {"fma.rn.f64", "$0 = ::fma($1, $2, $3)"},
    {"add.rn.f32", "$0 = $1 + $2"},
    {"add.rn.f64", "$0 = $1 + $2"},
    {"sub.rn.f32", "$0 = $1 - $2"},
    {"sub.rn.f64", "$0 = $1 - $2"},
    {"mul.rn.f32", "$0 = $1 * $2"},
    {"mul.rn.f64", "$0 = $1 * $2"},
    {"mov.u32", "$0 = $1"},
    {"mov.s32", "$0 = $1"},
    {"membar.cta", "::__threadfence_block()"},
    {"membar.gl", "::__threadfence()"},
    {"trap", "::__trap()"},
});

struct AsmStatement {
  std::string ptx;
  std::vector<std::string> expressions;  ///< The C++ expressions for %0, %1 and so on; outputs come first.
};

AsmStatement parse_asm_statement(const TokenSequence& tokens, std::size_t opening_index) {
  AsmStatement statement;
  std::size_t index = opening_index + 1;
  for (; tokens[index].starts_with('"'); ++index) {
    statement.ptx += tokens[index].substr(1, tokens[index].size() - 2);
  }
  const std::size_t end = tokens.skip_token_or_group(opening_index);
  for (; index < end; index = tokens.skip_token_or_group(index)) {
    if (tokens[index] != "(") continue;
    statement.expressions.push_back(tokens.join_tokens({index, tokens.skip_token_or_group(index)}));
  }
  return statement;
}

/// Returns the opcode followed by the operands. Escape sequences are separators, because the only ones that
/// PTX allows are line breaks and tabs.
std::vector<std::string> tokenize_instruction(std::string instruction) {
  for (std::size_t index = 0; index < instruction.size(); ++index) {
    if (instruction[index] == '\\') instruction.replace(index, 2, " ");
    if (std::string_view(",{}\t\n\v\f\r").contains(instruction[index])) instruction[index] = ' ';
  }
  std::vector<std::string> tokens = split_text(instruction, ' ');
  std::erase(tokens, "");
  return tokens;
}

std::optional<std::string> translate_operand(std::string_view operand, const AsmStatement& statement) {
  if (!operand.starts_with('%')) return std::nullopt;
  operand.remove_prefix(operand.starts_with("%%") ? 2 : 1);
  if (operand == "laneid") return "::plumbline_simulator::get_lane_index()";
  if (operand == "lanemask_lt") return "((1U << ::plumbline_simulator::get_lane_index()) - 1)";
  if (operand == "lanemask_le") return "((2U << ::plumbline_simulator::get_lane_index()) - 1)";
  const auto index = parse_number<std::size_t>(operand);
  if (!index || *index >= statement.expressions.size()) return std::nullopt;
  return statement.expressions[*index];
}

/// Returns nothing if the opcode or an operand is not supported.
std::optional<std::string> translate_instruction(std::span<const std::string> instruction,
                                                 const AsmStatement& statement) {
  const auto* translation =
      std::ranges::find(instruction_translations, instruction[0], &InstructionTranslation::opcode);
  if (translation == instruction_translations.end()) return std::nullopt;
  const std::string_view code_template = translation->code_template;
  const auto operands = instruction.subspan(1);
  std::string code;
  for (std::size_t index = 0; index < code_template.size(); ++index) {
    if (code_template[index] != '$') {
      code += code_template[index] == '@' ? "::plumbline_simulator::" : code_template.substr(index, 1);
      continue;
    }
    const std::size_t operand_index = code_template[++index] - '0';
    if (operand_index >= operands.size()) return std::nullopt;
    const std::optional<std::string> expression = translate_operand(operands[operand_index], statement);
    if (!expression) return std::nullopt;
    code += *expression;
  }
  return code;
}

std::string translate_instructions(const AsmStatement& statement) {
  std::string code = "(void)0";
  for (const std::string& text : split_text(statement.ptx, ';')) {
    const std::vector<std::string> instruction = tokenize_instruction(text);
    if (instruction.empty()) continue;
    const std::optional<std::string> expression = translate_instruction(instruction, statement);
    if (!expression)
      return fmt::format("::plumbline_simulator::report_unsupported_feature(\"the PTX instruction {}\")",
                         instruction[0]);
    code += ", " + *expression;
  }
  return code;
}

}  // namespace

void translate_asm_statement(TranslationUnit& unit, std::size_t keyword_index) {
  const TokenSequence& tokens = unit.tokens;
  std::size_t opening_index = keyword_index + 1;
  while (is_identifier(tokens[opening_index])) ++opening_index;
  if (tokens[opening_index] != "(") return;
  unit.erase_tokens({keyword_index, tokens.skip_token_or_group(opening_index)});
  unit.editor.replace_token(tokens[keyword_index],
                            translate_instructions(parse_asm_statement(tokens, opening_index)));
}

}  // namespace plumbline::simulators::cuda
