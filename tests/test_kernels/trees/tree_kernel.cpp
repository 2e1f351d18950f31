#include "tests/test_kernels/trees/tree_kernel.hpp"

#include <optional>

#include "tests/test_kernels/kernel_builders.hpp"
#include "tests/test_kernels/trees/moments.hpp"
#include "tests/test_kernels/trees/traversal.hpp"

namespace plumbline::test {
namespace {

template <class Real>
class TreeForces {
 public:
  explicit TreeForces(TreeConfig config) : config_(std::move(config)) {}

  void operator()(const Problem& problem, Field& field) {
    update_tree(problem.bodies);
    Traversal<Real> traversal(*tree_, config_, problem.law.eps2);
    const std::vector<FieldValue<Real>>& values = traversal.compute_field(problem.theta);
    const Real g = problem.law.g;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t body = tree_->particles[i].input_index;
      field.acceleration[body] = convert_vector<double>(g * values[i].acceleration);
      if (problem.potential_requested) field.potential[body] = g * values[i].potential;
    }
  }

 private:
  void update_tree(const Bodies& bodies) {
    if (config_.has_fault(TreeFault::moments_kept_between_calls) && tree_ &&
        tree_->particles.size() == bodies.size()) {
      for (Particle<Real>& particle : tree_->particles)
        particle = make_particle<Real>(bodies, particle.input_index);
      return;
    }
    tree_.emplace(bodies, config_);
    compute_moments(*tree_, config_);
  }

  TreeConfig config_;
  std::optional<CellTree<Real>> tree_;
};

ForceFunction make_tree_forces(const TreeConfig& config) {
  if (config.contract.precision == Precision::f32) return TreeForces<float>(config);
  return TreeForces<double>(config);
}

/// Each call creates its own force function, so moments that it keeps persist only between the call's steps.
StepFunction make_tree_steps(TreeConfig config) {
  if (config.has_fault(TreeFault::moments_kept_between_steps)) {
    config.injected_fault = TreeFault::moments_kept_between_calls;
  }
  return [config](Problem& problem, const StepParameters& parameters) {
    make_step_function(config.contract.precision, make_tree_forces(config), take_leapfrog_step)(problem,
                                                                                                parameters);
  };
}

}  // namespace

TestKernel make_tree_kernel(const TreeConfig& config) {
  return {config.name, config.contract, make_tree_forces(config),
          config.contract.scheme ? make_tree_steps(config) : nullptr};
}

}  // namespace plumbline::test
