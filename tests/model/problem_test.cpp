#include "model/problem.hpp"

#include <gtest/gtest.h>

#include <set>

#include "support/serialization.hpp"

namespace plumbline {
namespace {

TEST(Problem, SerializationDependsOnEveryMember) {
  const std::vector<Problem> problems{{},
                                      {.bodies = {{.mass = 1}}},
                                      {.bodies = {{.velocity = {0, 0, 1}, .mass = 1}}},
                                      {.law = {.g = 2}},
                                      {.law = {.eps2 = 2}},
                                      {.theta = 2},
                                      {.potential_requested = true}};
  std::set<std::string> encodings;

  for (const Problem& problem : problems) encodings.insert(serialize_to_string(problem));

  EXPECT_EQ(encodings.size(), problems.size());
}

}  // namespace
}  // namespace plumbline
