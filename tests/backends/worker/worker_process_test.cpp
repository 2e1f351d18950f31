#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "tests/backends/plugin/plugin_fixture.hpp"

namespace plumbline::backends {
namespace {

using enum KernelFault::Kind;

struct FaultCase {
  const char* name;
  const char* code;
  KernelFault::Kind expected_kind;
  const char* expected_text;
};

class FaultyPlugin : public PluginFixture, public testing::WithParamInterface<FaultCase> {};

TEST_P(FaultyPlugin, ReportsFaultAndRecovers) {
  const FaultCase& fault = GetParam();
  const auto kernel =
      open_c_plugin("if (p->n == 5) {" + std::string(fault.code) + "} f->acceleration[0] = 7;",
                    fault.expected_kind == hang ? "timeout = 0.3" : "");

  EXPECT_THAT([&] { kernel->run_sanitizer(make_problem(5), 1, false); },
              throws_fault(fault.expected_kind, fault.expected_text));

  EXPECT_EQ(compute_first_output(*kernel), 7);
}

constexpr std::array fault_cases = std::to_array<FaultCase>({
    {"NullPointer", "*(volatile int*)8 = 1;", crash, "SIGSEGV: a segmentation fault at a null pointer"},
    {"Abort", "puts(\"final output\"); abort();", crash, "\nfinal output"},
    {"Exit", "exit(0);", crash, "called exit(0)"},
    {"RaisedSignal", "raise(SIGTERM);", crash, "raised the signal itself"},
    {"StackOverflow", "for (;;) *(volatile char*)alloca(1000) = 0;", crash, "crashed with signal SIGSEGV"},
    {"ExitWithRunningChild", "if (fork()) _exit(3); pause();", crash, "called exit(3)"},
    {"ClosedSocket", "for (int d = 0; d < 999; ++d) close(d);", crash, "file descriptor"},
    {"ErrorStatus", "return 12;", error_status, "error status 12"},
    {"InfiniteLoop", "for (;;);", hang, "hung: it was still running"},
    {"Deadlock", "pause();", hang, "hung: it was still blocked"},
    {"InfiniteOutput", "for (;;) puts(\"\\033[31m output\");", hang, " [31m output"},
    {"WritePastEnd", "f->acceleration[15] = 0;", out_of_bounds, "acceleration[15], past the end of its 15"},
    {"WriteFarPastEnd", "f->potential[5000] = 0;", out_of_bounds, "potential[5000]"},
    {"WriteBeforeStart", "f->potential[-1] = 0;", out_of_bounds, "potential[-1], before the start"},
    {"ReadPastEnd", "f->potential[0] = p->mass[5];", out_of_bounds, "mass[5]"},
    {"ReadBeforeStart", "f->potential[0] = p->position[-3];", out_of_bounds, "position[-3]"},
    {"ChangedMass", "((double*)p->mass)[3] *= 2;", input_changed, "mass[3] was 4 and is now 8"},
    {"ChangedSignOfZero", "((double*)p->position)[1] = -0.0;", input_changed, "position[1]"},
    {"ChangedProblem", "((plumbline_problem*)p)->G = 2;", input_changed, "plumbline_problem"},
});

INSTANTIATE_TEST_SUITE_P(, FaultyPlugin, testing::ValuesIn(fault_cases),
                         [](const auto& instance) { return instance.param.name; });

using Worker = PluginFixture;

/// Returns false after a timeout of 10 s. A zombie process counts as exited.
bool wait_for_exit(pid_t pid) {
  for (int attempt = 0; attempt < 1000; ++attempt) {
    std::string status;
    std::getline(std::ifstream("/proc/" + std::to_string(pid) + "/stat"), status);
    if (status.empty() || status.contains(") Z ")) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

TEST_F(Worker, CrashDuringLoadingIsKernelFault) {
  directory.write(
      "k.c", make_source("", "__attribute__((constructor)) void initialize(void) { __builtin_trap(); }"));

  EXPECT_THAT([&] { open_plugin(write_manifest("source = 'k.c'")); }, throws_error<KernelFault>("crashed"));
}

TEST_F(Worker, ExternalSignalIsSystemError) {
  const auto kernel = open_c_plugin("f->acceleration[0] = getpid();");

  for (const int signal : {SIGKILL, SIGTERM, SIGSEGV}) {
    const auto worker_pid = static_cast<pid_t>(compute_first_output(*kernel));
    kill(worker_pid, signal);
    ASSERT_TRUE(wait_for_exit(worker_pid));

    EXPECT_THAT([&] { compute_first_output(*kernel); }, throws_error<SystemError>("killed externally"));
  }
}

TEST_F(Worker, ForkedChildSendsNoReply) {
  const auto kernel = open_c_plugin("if (p->n == 2 && fork()) usleep(50000); f->acceleration[0] = p->n;");

  EXPECT_EQ(compute_first_output(*kernel), 2);
  EXPECT_EQ(kernel->compute_forces(make_problem(3)).acceleration[0].x, 3);
}

TEST_F(Worker, RemovesTemporaryFilesIfParentIsKilledDuringCompilation) {
  const auto compiler = directory.write("cc", R"(#!/bin/sh
      test "$1" = --version && exit
      echo $PPID >worker-pid; echo partial >"$TMPDIR/unit.s"; kill -KILL $PARENT_PID; sleep 60)");
  std::filesystem::permissions(compiler, std::filesystem::perms::owner_all);

  const auto compile_plugin = [&] {
    open_c_plugin("", "", {.environment = {{"CC", compiler}, {"PARENT_PID", std::to_string(getpid())}}});
  };
  EXPECT_EXIT(compile_plugin(), testing::KilledBySignal(SIGKILL), "");

  ASSERT_TRUE(wait_for_exit(std::stoi(directory.read("worker-pid"))));
  EXPECT_TRUE(std::filesystem::is_empty(directory.path() / "cache/compiled"));
}

TEST_F(Worker, DestructionKillsChildProcesses) {
  auto kernel = open_c_plugin("if ((f->acceleration[0] = fork()) == 0) pause();");
  const auto child_pid = static_cast<pid_t>(compute_first_output(*kernel));

  kernel.reset();

  EXPECT_TRUE(wait_for_exit(child_pid));
}

TEST_F(Worker, ExitsIfParentIsKilledDuringCall) {
  const pid_t parent_pid = fork();
  if (parent_pid == 0) {
    const auto kernel = open_c_plugin(
        "if (p->n == 2) f->acceleration[0] = getpid(); else { kill(getppid(), SIGKILL); pause(); }");
    directory.write("worker-pid", std::to_string(static_cast<pid_t>(compute_first_output(*kernel))));
    kernel->compute_forces(make_problem(3));
    _exit(0);
  }

  waitpid(parent_pid, nullptr, 0);

  EXPECT_TRUE(wait_for_exit(std::stoi(directory.read("worker-pid"))));
}

}  // namespace
}  // namespace plumbline::backends
