#include "simulators/gen/assembler/assembler.hpp"

#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "tests/simulators/gen/kernel_sources.hpp"

namespace plumbline::simulators::gen {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Allocates the registers that the reference encodings use. It occupies only line 1.
const std::string declarations =
    "curbe OFFSETS[2] curbe INDICES reg globals reg i reg base[2] reg addrx[4] reg addry[8] reg X[8] "
    "reg Y[16] reg VX[24] reg Fx[26] reg Dx1[2] reg Dy0[8] reg lengthSq0[2] reg lengthSq1[2] "
    "reg length0[2] reg length1[2] reg BodyPair "
    "bind Globals 0x38 bind PositionIn 0x39 bind PositionOut 0x3B begin:\n";

Program assemble_statements(const std::string& statements) {
  return assemble_source(declarations + statements + "\nend", "k.gen");
}

Instruction assemble_instruction(const std::string& statement) {
  return decode_instruction(assemble_statements(statement).code.at(1)).value();
}

/// Mesa's validator accepts each encoding, and iga64 reproduces it.
constexpr auto reference_encodings = std::to_array<std::pair<const char*, Encoding>>({
    {"mov(16) Fx0.f, 0.0f", {0x00800001, 0x288003fd, 0x00000000, 0x00000000}},
    {"mov(1) f1.u, 0", {0x00000001, 0x262000e0, 0x00000000, 0x00000000}},
    {"mul(16) base.u, r0.u1<0,1,0>, 256", {0x00800041, 0x20c02c21, 0x00000004, 0x01000100}},
    {"add(16) addrx.u, base.u, OFFSETS.u", {0x00800040, 0x21000421, 0x008d00c0, 0x008d0020}},
    {"add(16) addry.u, addrx.u, 1", {0x00800040, 0x21801c21, 0x008d0100, 0x00000001}},
    {"add(8) base.u, base.u<0,1,0>, INDICES.u", {0x00600040, 0x20c00421, 0x000000c0, 0x008d0060}},
    {"mov(16) addrx2.f, VX0.f", {0x00800001, 0x214003bd, 0x008d0580, 0x00000000}},
    {"mul(1) BodyPair.f3, BodyPair.f3<1,1,1>, globals.f2<1,1,1>",
     {0x00000041, 0x2e0c77bd, 0x00000e0c, 0x00000088}},
    {"sub(16) Dy0.f, Y0.f, BodyPair.f1<0,1,0>", {0x00800040, 0x2c0077bd, 0x008d0380, 0x00004e04}},
    {"fma(16) lengthSq0.f, Dy0.f, Dy0.f", {0x0080015b, 0x681e0000, 0x390681c8, 0x180720c0}},
    {"pred(f1.1){ fma(16) Fx0.f, Dx1.f, length1.f }", {0x0081015b, 0x441e0006, 0x390441c8, 0x1b8720bc}},
    {"sqrt(16) length0.f, lengthSq0.f", {0x04800038, 0x2d8003bd, 0x008d0d00, 0x00000000}},
    {"pred(f1.1){ rcp(16) length1.f, length1.f }", {0x01810038, 0x2dc003bd, 0x068d0dc0, 0x00000000}},
    {"rsq(16) length0.f, lengthSq0.f", {0x05800038, 0x2d8003bd, 0x008d0d00, 0x00000000}},
    {"pred(f1.0){ mul(16) length0.f, length0.f, BodyPair.f3<0,1,0> }",
     {0x00810041, 0x2d8077bd, 0x048d0d80, 0x00000e0c}},
    {"cmpgt(16)(f1.1) null.u, lengthSq1.f, 0.0f", {0x03808010, 0x20007fbc, 0x068d0d40, 0x00000000}},
    {"cmplt(1)(f0.0) null.u, i.u0<1,1,1>, globals.u0<1,1,1>",
     {0x05008010, 0x20000420, 0x000000a0, 0x00000080}},
    {"send DwordLoad8(Globals), globals.u, INDICES.u", {0x0a600031, 0x20800c21, 0x00000060, 0x0210c238}},
    {"send DwordLoad16(PositionIn), X0.f, addrx.u", {0x0a800031, 0x22800c21, 0x00000100, 0x0420c339}},
    {"send DwordStore16(PositionOut), null.u, addrx.u", {0x0a800031, 0x20000c20, 0x00000100, 0x0802c33b}},
    {"send UntypedRead16x4(PositionIn), X0.f, addrx.u", {0x0c800031, 0x22800c21, 0x00000100, 0x04805039}},
});

TEST(GenAssembler, MatchesReferenceEncodings) {
  for (const auto& [statement, expected_encoding] : reference_encodings) {
    EXPECT_EQ(assemble_statements(statement).code.at(1), expected_encoding) << statement;
  }
}

TEST(GenAssembler, EmitsPrologueAndEndOfThread) {
  EXPECT_THAT(assemble_statements("").code,
              ElementsAre(Encoding{0x00600001, 0x2fe00021, 0x008d0000, 0x00000000},
                          Encoding{0x07800031, 0x20000c20, 0x00000fe0, 0x82000010}));
}

TEST(GenAssembler, EncodesJumpRelativeToNextInstruction) {
  std::string loop = "loop:";
  for (int index = 0; index < 120; ++index) loop += " mov(1) i.u, 0";

  EXPECT_EQ(assemble_statements(loop + " jmpif(f0.0) loop").code.at(121),
            (Encoding{0x000a0220, 0x34001c00, 0x00001400, 0xfffff870}));
}

TEST(GenAssembler, ResolvesRegisterAndElementIndices) {
  EXPECT_EQ(assemble_instruction("mov(1) X2.f, 0.0f").destination.register_number, 22);
  EXPECT_EQ(assemble_instruction("mov(1) Dx11.f, 0.0f").destination.register_number, 95);
  EXPECT_EQ(assemble_instruction("mov(1) X.f9, 0.0f"), assemble_instruction("mov(1) r21.f1, 0.0f"));
  EXPECT_EQ(assemble_instruction("mov(1) X.us17, 0"), assemble_instruction("mov(1) r21.us1, 0"));
}

TEST(GenAssembler, EncodesLiteralSubtractionAsNegatedAddition) {
  EXPECT_EQ(assemble_instruction("sub(8) X.f, Y.f, 1.5f"), assemble_instruction("add(8) X.f, Y.f, -1.5f"));
  EXPECT_EQ(assemble_instruction("sub(8) X.u, Y.u, 3"), assemble_instruction("add(8) X.u, Y.u, -3"));
}

TEST(GenAssembler, AllocatesCurbeFirstAndPadsWithZeros) {
  const Program program =
      assemble_source("reg a curbe B[2] = {{1}, {2, 1.0f}} curbe C = {-1} begin: mov(1) a.u, C.u end", "k");

  EXPECT_THAT(program.curbe, ElementsAre(1, 0, 0, 0, 0, 0, 0, 0, 2, 0x3F800000, 0, 0, 0, 0, 0, 0, 0xFFFFFFFF,
                                         0, 0, 0, 0, 0, 0, 0));
  EXPECT_EQ(decode_instruction(program.code[1]), assemble_instruction("mov(1) r4.u, r3.u"));
  EXPECT_EQ(assemble_source("curbe B[2] = {1}, {2} begin: end", "k").curbe.at(8), 2);
}

TEST(GenAssembler, IgnoresCommentsLineEndingsAndByteOrderMark) {
  const Program program =
      assemble_source("\xEF\xBB\xBF// café\r\nbegin: /* a\rb */ mov(1)\r\n r1.u, 0 end // done", "k");

  EXPECT_EQ(decode_instruction(program.code[1]), assemble_instruction("mov(1) r1.u, 0"));
  EXPECT_THAT(program.line_numbers, ElementsAre(3, 3, 4));
}

struct ErrorCase {
  const char* source;
  const char* expected_message;
};

constexpr auto invalid_statements = std::to_array<ErrorCase>({
    {"  lrp(8) X.f, Y.f, Y.f, Y.f", "k.gen:2:3: instruction 'lrp' is not supported"},
    {"mvo(8) X.f, Y.f", "k.gen:2:1: unknown instruction 'mvo'; did you mean 'mov'?"},
    {"mov(8) X.f, result.f", "k.gen:2:13: unknown register 'result'"},
    {"mov(8) X2x.f, Y.f", "unknown register 'X2x'"},
    {"mov(8) X8.f, Y.f", "register 8 of 'X', which has only 8"},
    {"mov(8) r127.f, Y.f", "'r127' is out of range"},
    {"mov(16) r126.f, Y.f", "extends to r127, but the last usable register is r126"},
    {"mov(8) X.f, acc0.f", "'acc0' is not supported"},
    {"mov(8) X.f, Y.f(yxzw)", "swizzle"},
    {"mov(8) X.u, base[a0.0].u", "indirect addressing"},
    {"mov(8) X.u, imm_uvec(0,1,2,3,4,5,6,7)", "'imm_uvec' is not supported"},
    {"mov(4) X.fd, Y.fd", "'fd' (double)"},
    {"mov(8) X, Y.f", "needs a type suffix"},
    {"mov(3) X.f, Y.f", "1, 2, 4, 8 or 16"},
    {"mov(8) X.f, -Y.f", "cannot be negated"},
    {"mov(8) X.f, 1e3f", "no exponent"},
    {"mov(8) X.f, 1.5", "of the form 1.0f"},
    {"mov(8) X.u, 4294967296", "32-bit integer"},
    {"mov(16) X.f, Y.f1", "at the same offsets in each"},
    {"mov(16) X.f, Y.f<0,8,1>", "must also span two"},
    {"mov(8) X.f, Y.f<8,3,1>", "<8,3,1> has no legal equivalent"},
    {"mov(8) X.us, Y.u", "requires the stride <2>"},
    {"mov(8) f0.u, 0", "requires execution size 1"},
    {"add(8) X.f, 1.0f, Y.f", "k.gen:2:13: a literal may only be the last source"},
    {"add(8) X.f, Y.f, 1", "k.gen:2:18: integers and floats cannot be mixed"},
    {"and(8) X.f, Y.f, Y.f", "only integers"},
    {"mul(8) X.u, Y.u, 65536", "only 16 bits"},
    {"sqrt(8) X.f, 2.0f", "no literal"},
    {"fma(8) X.f, Y.f, Y.f<0,1,0>", "k.gen:2:18: fma requires complete registers"},
    {"fma(1) X.f, Y.f, Y.f", "8 or 16"},
    {"pred(f0.0) { cmplt(8)(f1.0) null.u, X.f, Y.f }", "the predicate's flag"},
    {"pred(f0.0) { min(8) X.f, X.f, Y.f }", "cannot be predicated"},
    {"pred(f0.0) { pred(f0.1) { } }", "is not allowed inside pred"},
    {"send OWordBlockWrite(Globals), null.u, X.u", "'OWordBlockWrite' is not supported"},
    {"send DwordLoad8(Global), X.u, Y.u", "did you mean 'Globals'?"},
    {"send DwordStore8(Globals), X.u, Y.u", "must be null"},
    {"send UntypedRead16x4(Globals), r120.u, Y.u", "extends to r127, but the last usable register is r126"},
    {"jmp nowhere", "k.gen:2:5: undefined label 'nowhere'"},
    {"a: a:", "defined twice"},
    {"/* open", "unterminated comment"},
    {"end", "nothing after 'end'"},
});

TEST(GenAssembler, ReportsInvalidStatementsWithCauseAndLocation) {
  for (const ErrorCase& error_case : invalid_statements) {
    EXPECT_THAT([&] { assemble_statements(error_case.source); },
                ThrowsMessage<InputError>(HasSubstr(error_case.expected_message)))
        << error_case.source;
  }
}

TEST(GenAssembler, RejectsInvalidDeclarations) {
  constexpr auto error_cases = std::to_array<ErrorCase>({
      {"", "k:1:1: expected curbe, reg, bind, threads or 'begin:', but found the end of the file"},
      {"threads 65", "from 1 to 64"},
      {"reg a[100] reg b[27]", "up to r127"},
      {"reg a reg a", "declared twice"},
      {"curbe a = {{1}, {2}}", "more initializers"},
      {"curbe a[2] = {1, 2, 3, 4, 5, 6, 7, 8, 9}", "at most 8 values"},
      {"begin: mov(1) r1.u, 0", "the end of the file"},
      {"\xFF\xFEr", "k:1:1: the file is encoded as UTF-16"},
  });

  for (const ErrorCase& error_case : error_cases) {
    EXPECT_THAT([&] { assemble_source(error_case.source, "k"); },
                ThrowsMessage<InputError>(HasSubstr(error_case.expected_message)))
        << error_case.source;
  }
}

TEST(GenAssembler, AssemblesHaxwellKernelToExpectedSize) {
  const auto source = test::read_haxwell_kernel();
  if (!source) GTEST_SKIP() << test::requires_shared_directory;

  const Program program = assemble_source(*source, "haxwell.gen");

  EXPECT_EQ(serialize_machine_code(program).size(), 4784);
  EXPECT_EQ(program.curbe_register_count, 3);
  EXPECT_EQ(program.threads_per_group, 64);
}

}  // namespace
}  // namespace plumbline::simulators::gen
