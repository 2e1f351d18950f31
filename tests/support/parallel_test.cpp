#include "support/parallel.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <future>
#include <thread>

#include "support/errors.hpp"

namespace plumbline {
namespace {

using namespace std::chrono_literals;

TEST(ParallelFor, NestedLoopCompletesAfterSiblingThrows) {
  set_thread_limit(2);
  std::promise<void> throwing;
  const auto run_task = [&](std::size_t index) {
    if (index == 1) {
      throwing.set_value();
      throw SystemError("the disk is full");
    }
    throwing.get_future().wait_for(2s);
    std::this_thread::sleep_for(50ms);
    std::atomic<int> completed_count = 0;
    parallel_for(10, [&](std::size_t) { ++completed_count; });
    EXPECT_EQ(completed_count, 10);
  };

  EXPECT_THROW(parallel_for(2, run_task), SystemError);
}

}  // namespace
}  // namespace plumbline
