#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "tests/simulators/gen/emulator/test_program.hpp"

namespace plumbline::simulators::gen {
namespace {

auto throws_fault(KernelFault::Kind expected_kind, const char* expected_message) {
  return testing::Throws<KernelFault>(
      testing::AllOf(testing::Field(&KernelFault::kind, expected_kind),
                     testing::Property(&KernelFault::what, testing::HasSubstr(expected_message))));
}

TEST(GenEmulator, ReportsInvalidAccessWithSourceLine) {
  using enum KernelFault::Kind;

  EXPECT_THAT(
      [] { run_statements("add(8) a.u, I.u, 57\nsend DwordLoad8(B), b.u, a.u"); },
      throws_fault(out_of_bounds, "k.gen:3: the kernel read out of bounds, at byte 256 of buffer 'data'"));
  EXPECT_THAT([] { run_statements("sub(16) address.u, I.u, 1"); },
              throws_fault(out_of_bounds, "k.gen:3: the kernel wrote out of bounds"));
  EXPECT_THAT([] { run_statements("send UntypedRead8x4(B), a.u, I.u"); },
              throws_fault(out_of_bounds, "misaligned"));
  EXPECT_NO_THROW(run_statements(
      "add(8) a.u, I.u, 57  cmplt(8)(f0.0) null.u, a.u, 64  pred(f0.0) { send DwordLoad8(B), b.u, a.u }"));
}

TEST(GenEmulator, ReportsUninitializedRead) {
  using enum KernelFault::Kind;
  const std::string partial_initialization = "cmplt(8)(f0.0) null.u, I.u, 5  pred(f0.0) { mov(8) b.u, 1 }\n";

  EXPECT_THAT([] { run_statements("mov(8) a.u, 0\nmov(16) out.u, a.u"); },
              throws_fault(uninitialized, "k.gen:3: the kernel reads element 0 of r8 (a1)"));
  EXPECT_THAT([&] { run_statements(partial_initialization + "mov(8) out.u, b.u"); },
              throws_fault(uninitialized, "element 5 of r15 (b)"));
  EXPECT_NO_THROW(run_statements(partial_initialization + "pred(f0.0) { mov(8) out.u, b.u }"));
  EXPECT_THAT(
      [&] {
        run_statements(partial_initialization +
                       "loop: pred(f0.0) { mov(8) out.u, b.u }  mov(1) f0.u, 255  jmp loop");
      },
      throws_fault(uninitialized, "element 5"));
  EXPECT_THAT([] { run_statements("cmplt(1)(f1.0) null.u, I.u, 0  jmpif(f1.0) next  next:"); },
              throws_fault(uninitialized, "flag f1.0, and bit 1"));
  EXPECT_THAT([] { run_statements("mov(8) a.u, I.u  send DwordStore8(B), null.u, a.u"); },
              throws_fault(uninitialized, "(a1)"));
}

TEST(GenEmulator, ReportsInfiniteLoopWithSourceLine) {
  EXPECT_THAT([] { run_statements("loop: add(1) out.u, out.u, 1\njmp loop"); },
              throws_fault(KernelFault::Kind::hang, "k.gen:3:"));
}

TEST(GenEmulator, ReportsRaceBetweenGroupsExceptForEqualStores) {
  const Dispatch race_detecting_dispatch{.group_counts = {2, 1, 1}, .detect_races = true};

  EXPECT_THAT(
      [&] {
        run_program(make_test_program("send DwordLoad16(B), out.u, I.u  add(16) out.u, out.u, 1"),
                    race_detecting_dispatch);
      },
      throws_fault(
          KernelFault::Kind::race,
          "k.gen:2: data race: one thread reads dword 0 of buffer 'data', and another writes it at k.gen:3"));
  EXPECT_NO_THROW(run_program(make_test_program(""), race_detecting_dispatch));
}

TEST(GenEmulator, HandlesEverySingleBitCorruption) {
  const Program valid_program = make_test_program(
      "mov(16) a.f, I.u  fma(16) a.f, a.f, a.f  rsq(8) b.f, a.f  jmp next  next: send DwordLoad8(B), b.u, "
      "I.u");
  int rejected_count = 0;

  for (std::size_t bit = 0; bit < 128 * valid_program.code.size(); ++bit) {
    Program corrupt_program = valid_program;
    corrupt_program.code[bit / 128][bit / 32 % 4] ^= 1U << bit % 32;
    try {
      run_program(corrupt_program);
    } catch (const InputError&) {
      ++rejected_count;
    } catch (const KernelFault&) {
      continue;
    }
  }

  EXPECT_GT(rejected_count, 500);
}

}  // namespace
}  // namespace plumbline::simulators::gen
