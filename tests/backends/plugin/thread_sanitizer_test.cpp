#include <sched.h>

#include "support/subprocess.hpp"
#include "support/text.hpp"
#include "tests/backends/plugin/inspection_fixture.hpp"

// A worker that is itself built with AddressSanitizer cannot load ThreadSanitizer.
#ifndef __SANITIZE_ADDRESS__
namespace plumbline::backends {
namespace {

using enum KernelFault::Kind;

constexpr const char* tool_name = "ThreadSanitizer";

/// Pins the workers to one core, where a race rarely changes a result.
class ThreadSanitizer : public InspectionFixture {
 protected:
  ThreadSanitizer() {
    sched_getaffinity(0, sizeof previous_cores_, &previous_cores_);
    cpu_set_t single_core{};
    CPU_SET(sched_getcpu(), &single_core);
    sched_setaffinity(0, sizeof single_core, &single_core);
  }
  ~ThreadSanitizer() override { sched_setaffinity(0, sizeof previous_cores_, &previous_cores_); }

  /// Updates both bodies of each pair on line 4.
  std::unique_ptr<WorkerKernel> open_third_law_kernel(const std::string& clauses,
                                                      const WorkerOptions& options = {}) const {
    return open_source("k.c",
                       "for (long i = 0; i < 3 * n; ++i) a[i] = 0;\n#pragma omp parallel for " + clauses + R"(
        for (long i = 0; i < n; ++i)
          for (long j = i + 1; j < n; ++j) a[3 * i] += p->mass[j], a[3 * j] -= p->mass[i];)",
                       "", "", options);
  }

 private:
  cpu_set_t previous_cores_{};
};

TEST_F(ThreadSanitizer, FindsThirdLawRaceWithGuidedSchedule) {
  const auto kernel = open_third_law_kernel("schedule(guided)");

  EXPECT_THAT([&] { inspect_kernel(*kernel); }, throws_fault(race, "at k.c:4 in another thread"));
}

TEST_F(ThreadSanitizer, FindsRaceInShortLoopWithDynamicSchedule) {
  const auto kernel = open_third_law_kernel("schedule(dynamic)");

  EXPECT_THAT([&] { inspect_kernel(*kernel, 33); }, throws_fault(race, "at k.c:4 in another thread"));
}

TEST_F(ThreadSanitizer, FindsRaceAboveSerialThreshold) {
  const auto kernel = open_third_law_kernel("if (n > 5000)");

  EXPECT_THAT([&] { inspect_kernel(*kernel); }, throws_fault(race, "a write at k.c:4"));
}

TEST_F(ThreadSanitizer, AcceptsThirdLawWithReduction) {
  const auto kernel = open_third_law_kernel("schedule(guided) reduction(+ : a[:3 * n])");

  EXPECT_THAT(inspect_kernel(*kernel, 1000), lists_tool(tool_name));
}

TEST_F(ThreadSanitizer, NamesBothLinesOfMissingBarrier) {
  const auto kernel = open_source("k.c", R"(double tile[64];
      #pragma omp parallel
      {
      #pragma omp single nowait
        memcpy(tile, p->mass, sizeof tile);
      #pragma omp for
        for (long i = 0; i < n; ++i) a[i] = tile[i % 64];
      })",
                                  "#include <string.h>");

  EXPECT_THAT([&] { inspect_kernel(*kernel, 64); },
              throws_fault(race, "a write at k.c:5 and a read at k.c:7"));
}

TEST_F(ThreadSanitizer, AcceptsOpenMpSynchronization) {
  const auto kernel = open_source("k.c", R"(
      double sums[6] = {0}, shared_value = 0;
      omp_lock_t lock;
      omp_init_lock(&lock);
      #pragma omp parallel
      {
        double private_value;
      #pragma omp single copyprivate(private_value)
        private_value = shared_value = 1;
      #pragma omp for schedule(dynamic) ordered
        for (long i = 0; i < n; ++i) {
          a[i] = shared_value + private_value;
      #pragma omp atomic
          sums[0] += 1;
      #pragma omp critical
          sums[1] += 1;
          omp_set_lock(&lock), sums[2] += 1, omp_unset_lock(&lock);
      #pragma omp ordered
          sums[3] += 1;
          sched_yield();
        }
      #pragma omp single
        for (long i = 0; i < n; ++i) {
      #pragma omp task depend(inout : sums[4])
          sums[4] += a[n - 1 - i], sched_yield();
      #pragma omp task
          a[n + i] = i, sched_yield();
        }
      #pragma omp for
        for (long i = 0; i < n; ++i) a[i] = a[2 * n - 1 - i] + sums[4];
      }
      omp_destroy_lock(&lock);)",
                                  "#include <omp.h>\n#include <sched.h>");

  for (const std::size_t body_count : {1, 33, 300}) {
    EXPECT_THAT(inspect_kernel(*kernel, body_count), lists_tool(tool_name));
  }
}

TEST_F(ThreadSanitizer, AcceptsTasksWithPrivateCopies) {
  const auto kernel = open_source("k.c", R"(double values[n];
      for (long i = 0; i < n; ++i) values[i] = i;
      #pragma omp parallel
      #pragma omp single
      for (long i = 0; i < n; ++i) {
      #pragma omp task firstprivate(values)
        a[i] = values[i];
        usleep(100);
      })",
                                  "#include <unistd.h>");

  for (const std::size_t body_count : {33, 64, 64}) EXPECT_NO_THROW(inspect_kernel(*kernel, body_count));
}

TEST_F(ThreadSanitizer, ChecksStandardThreadsWhateverTheCoreCount) {
  const std::string code = R"(std::mutex mutex; std::vector<std::jthread> threads;
      for (unsigned t = 0; t < std::thread::hardware_concurrency(); ++t) threads.emplace_back([&] {
        const auto lock = n == 2 ? std::unique_lock(mutex) : std::unique_lock<std::mutex>();
        a[0] = 1;
      });)";
  const auto kernel = open_source("k.cpp", code, "#include <mutex>\n#include <thread>\n#include <vector>");

  EXPECT_THAT(inspect_kernel(*kernel, 2), lists_tool(tool_name));
  EXPECT_THAT([&] { inspect_kernel(*kernel, 3); },
              throws_fault(race, "a write at k.cpp:4 and a write at k.cpp:4"));
}

TEST_F(ThreadSanitizer, IsOmittedIfKernelSynchronizesWithFences) {
  const auto kernel = open_source("k.c", R"(int is_ready = 0;
      #pragma omp parallel num_threads(2)
      if (omp_get_thread_num() == 0) {
        a[0] = 1;
        __atomic_thread_fence(__ATOMIC_RELEASE);
        __atomic_store_n(&is_ready, 1, __ATOMIC_RELAXED);
      } else {
        while (!__atomic_load_n(&is_ready, __ATOMIC_RELAXED)) {}
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
        a[1] = a[0];
      })",
                                  "#include <omp.h>");

  EXPECT_THAT(inspect_kernel(*kernel, 2), omits_tool(tool_name, "memory fences"));
}

TEST_F(ThreadSanitizer, IsOmittedIfUninstrumentedCodeSynchronizes) {
  directory.write("pool.c", R"(#include <pthread.h>
      static void (*task)(double*);
      static _Atomic int is_done;
      static void* run_task(void* argument) { task(argument); is_done = 1; return 0; }
      void run_on_thread(void (*function)(double*), double* argument) {
        pthread_t thread;
        task = function, is_done = 0;
        pthread_create(&thread, 0, run_task, argument), pthread_detach(thread);
        while (!is_done) {}
      })");
  run_process({.arguments = {"cc", "-shared", "-fPIC", "pool.c", "-o", "libpool.so"},
               .working_directory = directory.path()});
  const auto kernel = open_source(
      "k.c",
      "run_on_thread(store_one, a);\n#pragma omp parallel for\nfor (long i = 0; i < n; ++i) a[i] += 1;",
      "void run_on_thread(void (*)(double*), double*);\nstatic void store_one(double* a) { *a = 1; }",
      "libraries = 'libpool.so'");

  EXPECT_THAT(inspect_kernel(*kernel, 2), omits_tool(tool_name, "threaded code without its source"));
}

TEST_F(ThreadSanitizer, IsOmittedIfArcherDoesNotLoad) {
  directory.write("lib/libarcher.so", "");
  std::filesystem::create_symlink(
      get_first_line(run_process({.arguments = {"cc", "-print-file-name=libgomp.so"}}).standard_output),
      directory.path() / "lib/libomp.so");
  const auto kernel = open_third_law_kernel("reduction(+ : a[:3 * n])",
                                            {.environment = {{"LIBRARY_PATH", directory.path() / "lib"}}});

  EXPECT_THAT(inspect_kernel(*kernel, 300), omits_tool(tool_name, "cannot observe the synchronization"));
}

}  // namespace
}  // namespace plumbline::backends
#endif
