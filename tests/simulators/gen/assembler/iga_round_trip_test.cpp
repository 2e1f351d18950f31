// Validates the encodings against Intel's assembler: disassembling and reassembling them with iga64 must
// reproduce the same bytes.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "plumbline/core/random.hpp"
#include "simulators/gen/assembler/assembler.hpp"
#include "support/errors.hpp"
#include "support/subprocess.hpp"
#include "support/text.hpp"
#include "tests/simulators/gen/kernel_sources.hpp"

namespace plumbline::simulators::gen {
namespace {

class GenIgaRoundTrip : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(find_program("iga64")) << "iga64 is not in PATH; install libigc-tools";
  }

  /// Returns the disassembly, with one line per instruction.
  std::vector<std::string> expect_round_trip(const Program& program) const {
    const std::string machine_code = serialize_machine_code(program);
    directory_.write("assembled.bin", machine_code);
    expect_command_succeeds({"iga64", "-p=7p5", "-d", "-n", "assembled.bin", "-o", "disassembly.asm"});
    expect_command_succeeds({"iga64", "-p=7p5", "-a", "-n", "disassembly.asm", "-o", "reassembled.bin"});

    std::vector<std::string> disassembly = split_lines(directory_.read("disassembly.asm"));
    const std::string reassembled_code = directory_.read("reassembled.bin");
    const std::size_t mismatch_offset =
        std::ranges::mismatch(machine_code, reassembled_code).in1 - machine_code.begin();
    EXPECT_TRUE(machine_code == reassembled_code) << disassembly.at(mismatch_offset / sizeof(Encoding));
    return disassembly;
  }

 private:
  void expect_command_succeeds(std::vector<std::string> arguments) const {
    const ProcessResult result =
        run_process({.arguments = std::move(arguments), .working_directory = directory_.path()},
                    {.max_output_bytes = 2000});
    EXPECT_EQ(result.exit_status, 0);
    EXPECT_EQ(result.standard_output + result.standard_error, "");
  }

  test::TemporaryDirectory directory_;
};

struct InstructionForm {
  const char* mnemonic;
  int source_count;
  const char* expected_disassembly;  ///< A substring of iga64's output.
};

constexpr auto instruction_forms = std::to_array<InstructionForm>({
    {"mov", 1, " mov "},       {"not", 1, " not "},  {"rcp", 1, " math.inv "}, {"sqrt", 1, " math.sqt "},
    {"rsq", 1, " math.rsqt "}, {"add", 2, " add "},  {"sub", 2, " add "},      {"mul", 2, " mul "},
    {"and", 2, " and "},       {"or", 2, " or "},    {"xor", 2, " xor "},      {"shl", 2, " shl "},
    {"shr", 2, " shr "},       {"asr", 2, " asr "},  {"min", 2, "(le)"},       {"max", 2, "(ge)"},
    {"cmpeq", 2, "(eq)"},      {"cmpne", 2, "(ne)"}, {"cmplt", 2, "(lt)"},     {"cmple", 2, "(le)"},
    {"cmpgt", 2, "(gt)"},      {"cmpge", 2, "(ge)"}, {"fma", 2, " mad "},      {"fma", 3, " mad "},
    {"send", 0, " send "},     {"jmp", 0, " jmpi "},
});

/// Generates random statements. It ignores the hardware's restrictions, so many of them are illegal.
class StatementGenerator {
 public:
  std::string generate_statement(const InstructionForm& form) {
    flag_ = sample_choice({"f0.0", "f0.1", "f1.0", "f1.1"});
    type_ = sample_choice({"f", "f", "f", "u", "d", "us", "ss"});
    const std::string mnemonic = form.mnemonic;
    if (mnemonic == "jmp") {
      return sample_one_in(3) ? "jmp top" : fmt::format("jmpif({}{}) top", sample_choice({"", "!"}), flag_);
    }
    const std::string text =
        mnemonic == "send" ? generate_send() : generate_operation(mnemonic, form.source_count);
    return sample_one_in(4) ? fmt::format("pred({}{}) {{ {} }}", sample_choice({"", "~"}), flag_, text)
                            : text;
  }

 private:
  bool sample_one_in(std::size_t outcome_count) { return random_.sample_index(outcome_count) == 0; }

  std::string sample_choice(std::initializer_list<const char*> choices) {
    return std::data(choices)[random_.sample_index(choices.size())];
  }

  std::string generate_register() {
    std::string text =
        sample_one_in(20) ? sample_choice({"f0", "f1"}) : fmt::format("r{}", random_.sample_index(127));
    text += "." + (sample_one_in(5) ? sample_choice({"f", "u", "s", "us", "ss", "ub", "sb"}) : type_);
    return sample_one_in(3) ? text + std::to_string(random_.sample_index(12)) : text;
  }

  std::string generate_source_operand() {
    if (sample_one_in(5) && type_ == "f") return fmt::format("{:.6f}f", random_.sample_uniform(-100, 100));
    if (sample_one_in(5)) {
      return std::to_string(static_cast<std::int32_t>(random_.next_u64()) >> (sample_one_in(2) ? 16 : 0));
    }
    std::string text = generate_register();
    if (!sample_one_in(3)) return text;
    text += "<" + sample_choice({"0", "0", "1", "2", "4", "8", "16", "32"});
    text += "," + sample_choice({"1", "1", "2", "4", "8", "16"});
    return text + "," + sample_choice({"0", "1", "2", "4"}) + ">";
  }

  std::string generate_operation(const std::string& mnemonic, int source_count) {
    const bool is_comparison = mnemonic.starts_with("cmp");
    std::string text = fmt::format("{}({}){} ", mnemonic, sample_choice({"1", "2", "4", "8", "16"}),
                                   is_comparison ? "(" + flag_ + ")" : "");
    text += is_comparison && !sample_one_in(3) ? "null.u" : generate_register();
    if (sample_one_in(6)) text += sample_choice({"<2>", "<4>"});
    for (int index = 0; index < source_count; ++index) text += ", " + generate_source_operand();
    return text;
  }

  std::string generate_send() {
    const bool is_load = sample_one_in(2);
    std::string text = is_load
                           ? sample_choice({"DwordLoad8", "DwordLoad16", "UntypedRead8x4", "UntypedRead16x4"})
                           : sample_choice({"DwordStore8", "DwordStore16", "UntypedWrite16x2"});
    text += "(B), " + (is_load ? generate_register() : "null.u");
    return "send " + text + ", " + generate_register();
  }

  Random random_{1, "gen instructions"};
  std::string flag_;
  std::string type_;
};

Program assemble_generated_statements(const std::string& statements) {
  return assemble_source("bind B 0x3A begin: top: " + statements + " end", "k");
}

std::string generate_legal_statement(StatementGenerator& generator, const InstructionForm& form) {
  while (true) {
    std::string statement = generator.generate_statement(form);
    try {
      assemble_generated_statements(statement);
      return statement;
    } catch (const InputError&) {
      continue;
    }
  }
}

TEST_F(GenIgaRoundTrip, ReproducesHaxwellKernel) {
  const auto source = test::read_haxwell_kernel();
  if (!source) GTEST_SKIP() << test::requires_shared_directory;

  EXPECT_EQ(expect_round_trip(assemble_source(*source, "haxwell.gen")).size(), 299);
}

TEST_F(GenIgaRoundTrip, ReproducesBundledKernel) {
  expect_round_trip(assemble_source(test::read_gen_isa_file("step.gen"), "step.gen"));
}

TEST_F(GenIgaRoundTrip, ReproducesRandomInstructionsWithMatchingMnemonics) {
  constexpr std::size_t statement_count = 200 * instruction_forms.size();
  const auto get_form = [](std::size_t index) { return instruction_forms[index % instruction_forms.size()]; };
  StatementGenerator generator;
  std::string statements;
  for (std::size_t index = 0; index < statement_count; ++index) {
    statements += generate_legal_statement(generator, get_form(index)) + "\n";
  }
  const Program program = assemble_generated_statements(statements);

  const std::vector<std::string> disassembly = expect_round_trip(program);

  ASSERT_EQ(disassembly.size(), statement_count + 2);
  for (std::size_t index = 0; index < statement_count; ++index) {
    ASSERT_THAT(disassembly[index + 1], testing::HasSubstr(get_form(index).expected_disassembly));
    ASSERT_TRUE(decode_instruction(program.code[index + 1])) << disassembly[index + 1];
  }
}

}  // namespace
}  // namespace plumbline::simulators::gen
