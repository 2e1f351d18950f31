#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "plumbline/core/random.hpp"
#include "tests/simulators/gen/emulator/test_program.hpp"

namespace plumbline::simulators::gen {
namespace {

using testing::Each;
using testing::ElementsAre;

float compute_float_result(const std::string& statements, const FloatModel& float_model = {}) {
  return std::bit_cast<float>(run_statements(statements, 1, float_model)[0]);
}

TEST(GenEmulator, AppliesRegionsAndStrides) {
  EXPECT_THAT(run_statements("mov(8) out.u, I.u1<4,2,2>", 9), ElementsAre(1, 3, 5, 7, 9, 11, 13, 15, 99));
  EXPECT_THAT(run_statements("mov(16) out.u, I.u9<0,1,0>", 16), Each(9));
  EXPECT_THAT(run_statements("mov(2) out.u1<2>, I.u4"), ElementsAre(99, 4, 99, 5));
  EXPECT_THAT(run_statements("mov(4) out.ub, I.ub<4,1,0>", 2), ElementsAre(0x03020100, 99));
  EXPECT_THAT(run_statements("mov(4) out.u, I.u  add(4) out.u, out.u, out.u1<0,1,0>"),
              ElementsAre(1, 2, 3, 4));
}

TEST(GenEmulator, ExecutesIntegerArithmeticLogicAndShifts) {
  EXPECT_THAT(run_statements("sub(4) out.d, I.d, I.d2<0,1,0>"), ElementsAre(-2, -1, 0, 1));
  EXPECT_THAT(run_statements("mul(4) out.d, I.d, -3"), ElementsAre(0, -3, -6, -9));
  EXPECT_THAT(run_statements("mov(4) a.u, 0x10002  mul(4) out.u, I.u, a.u"), ElementsAre(0, 2, 4, 6));
  EXPECT_THAT(
      run_statements(
          "and(1) out.u0, I.u6, 3  or(1) out.u1, I.u6, 3  xor(1) out.u2, I.u6, 3  not(1) out.u3, I.u6"),
      ElementsAre(2, 7, 5, ~6U));
  EXPECT_THAT(
      run_statements("mov(1) a.d, -8  shl(1) out.d0, a.d, 33  shr(1) out.u1, a.u, 28  asr(1) out.d2, a.d, 1  "
                     "mov(1) out.d3, a.sb"),
      ElementsAre(-16, 15, -4, -8));
  EXPECT_THAT(run_statements("min(2) out.d, I.d, -1  max(2) out.u2, I.u, 1"), ElementsAre(-1, -1, 1, 1));
  EXPECT_THAT(run_statements("min(4) out.u, I.u, 0xFFFFFFFF"), ElementsAre(0, 1, 2, 3));
}

TEST(GenEmulator, TruncatesAndSaturatesFloatConversions) {
  EXPECT_THAT(
      run_statements(
          "mov(1) out.d0, -2.75f  mov(1) out.u1, -2.75f  mov(1) out.d2, 9999999999.0f  mov(1) out.f3, I.u1"),
      ElementsAre(-2, 0, INT32_MAX, 0x3F800000));
}

TEST(GenEmulator, MinAndMaxIgnoreNan) {
  EXPECT_EQ(compute_float_result("mov(1) a.u, -1  mov(1) b.f, 2.0f  min(1) out.f, a.f, b.f"), 2);
  EXPECT_EQ(compute_float_result("mov(1) a.u, -1  mov(1) b.f, 2.0f  max(1) out.f, b.f, a.f"), 2);
}

TEST(GenEmulator, PreservesDisabledChannelsAndFlagBits) {
  EXPECT_THAT(run_statements("cmplt(4)(f1.1) null.u, I.u, 2  pred(~f1.1) { mov(4) out.u, I.u }"),
              ElementsAre(99, 99, 2, 3));
  EXPECT_THAT(run_statements("mov(1) f0.u, -1  cmpeq(4)(f0.1) null.u, I.u, 2  mov(1) out.u, f0.u", 1),
              ElementsAre(0xFFF4FFFF));
  EXPECT_THAT(run_statements("cmpge(4)(f0.0) out.u, I.u, 3"), ElementsAre(0, 0, 0, ~0U));
}

TEST(GenEmulator, JumpsIfAnyFlagBitIsSet) {
  EXPECT_THAT(
      run_statements("loop: add(1) out.u, out.u, 1  add(16) a.u, I.u, 100  cmpgt(16)(f0.0) null.u, a.u, "
                     "out.u<0,1,0>  jmpif(f0.0) loop",
                     1),
      ElementsAre(115));
  EXPECT_THAT(run_statements(
                  "mov(1) f0.u, 0x8000  jmpif(!f0.0) next  mov(1) out.u0, 1  next: jmpif(!f0.1) done  mov(1) "
                  "out.u1, 1  done:",
                  2),
              ElementsAre(1, 99));
}

TEST(GenEmulator, ScalesAddressesByMessageUnit) {
  EXPECT_THAT(run_statements("shl(16) out.u, I.u, 1  send DwordLoad16(B), out.u, out.u"),
              ElementsAre(100, 102, 104, 106));
  EXPECT_THAT(run_statements("shl(16) b.u, I.u, 4  send UntypedRead16x4(B), a.u, b.u  mov(16) out.u, a6.u"),
              ElementsAre(103, 107, 111, 115));
  EXPECT_THAT(run_statements("shl(8) b.u, I.u, 4  send UntypedRead8x4(B), a.u, b.u  mov(8) out.u, a1.u"),
              ElementsAre(101, 105, 109, 113));

  const Dwords memory = run_program(make_test_program(
      "shl(16) a.u, I.u, 3  mov(16) a2.u, I.u  mov(16) a4.u, 7  send UntypedWrite16x2(B), null.u, a.u"));
  EXPECT_THAT(Dwords(&memory[28], &memory[33]), ElementsAre(14, 7, 15, 7, 132));
}

TEST(GenEmulator, InitializesGroupIdAndCurbeSlicePerThread) {
  Program program = assemble_source(R"(curbe id threads 2 reg m[2] bind B 0x38 begin:
      shl(8) m.u, r0.u6<0,1,0>, 2   shl(8) m1.u, r0.u1<0,1,0>, 1   add(8) m.u, m.u, m1.u   add(8) m.u, m.u, id.u<0,1,0>
      send DwordStore8(B), null.u, m.u  end)",
                                    "k.gen");
  program.curbe.resize(16, 1);

  const Dwords memory = run_program(program, {.group_counts = {2, 2, 1}});

  EXPECT_THAT(Dwords(&memory[0], &memory[9]), ElementsAre(0, 0, 2, 2, 0, 0, 2, 2, 108));
}

TEST(GenEmulator, FusesMadByDefaultAndFlushesDenormals) {
  const std::string square_minus_rounded =
      "mov(8) a.u, 0x3F800001  mov(8) out.u, 0xBF800002  fma(8) out.f, a.f, a.f";

  EXPECT_EQ(compute_float_result(square_minus_rounded), 0x1p-46F);
  EXPECT_EQ(compute_float_result(square_minus_rounded, {.is_mad_fused = false}), 0);
  EXPECT_THAT(
      run_statements("mov(2) a.u, 0x80800000  mul(1) out.f0, a.f, 0.5f  mov(1) a.u, 1  mul(1) out.f1, a.f, "
                     "99999999999.0f  mov(1) out.f2, a.f",
                     3),
      ElementsAre(0x80000000, 0, 1));
}

struct MathCase {
  std::string mnemonic;
  double (*compute_exact)(double);
  double max_error_ulps;
};

/// The maximum over 3200 random arguments.
double measure_max_error_ulps(const MathCase& math_case, const FloatModel& float_model) {
  const Emulator emulator(
      make_test_program("send DwordLoad16(B), a.f, I.u " + math_case.mnemonic + "(16) out.f, a.f"));
  Random random(1);
  double max_error = 0;
  for (int batch = 0; batch < 200; ++batch) {
    Dwords arguments(16);
    for (std::uint32_t& bits : arguments) {
      bits = std::bit_cast<std::uint32_t>(static_cast<float>(random.sample_log_uniform(-60, 60)));
    }
    Dwords results = arguments;
    emulator.run_dispatch({.buffers = {{"data", results}}, .float_model = float_model});
    for (std::size_t index = 0; index < results.size(); ++index) {
      const double expected = math_case.compute_exact(std::bit_cast<float>(arguments[index]));
      const double ulp = std::ldexp(1, std::ilogb(expected) - 23);
      max_error = std::max(max_error, std::abs(std::bit_cast<float>(results[index]) - expected) / ulp);
    }
  }
  return max_error;
}

TEST(GenEmulator, MathErrorMatchesFloatModel) {
  for (const MathCase& math_case : {MathCase{"rcp", [](double x) { return 1 / x; }, 1},
                                    {"sqrt", [](double x) { return std::sqrt(x); }, 4},
                                    {"rsq", [](double x) { return 1 / std::sqrt(x); }, 4}}) {
    EXPECT_LE(measure_max_error_ulps(math_case, {}), 0.5);
    EXPECT_NEAR(measure_max_error_ulps(math_case, {.math_error_seed = 7}), 0.9 * math_case.max_error_ulps,
                0.1 * math_case.max_error_ulps);
  }
}

TEST(GenEmulator, ExecutesPatchedMachineCode) {
  Program program = make_test_program("add(4) out.u, I.u, 5");

  program.code[3][3] = 6;  // The immediate of the add.

  EXPECT_EQ(run_program(program)[1], 7);
}

}  // namespace
}  // namespace plumbline::simulators::gen
