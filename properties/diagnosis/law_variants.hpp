#pragma once

#include <span>
#include <vector>

#include "properties/diagnosis/diagnosis_context.hpp"

// Common mistakes in the pair term, and the comparison of a kernel's output with each.
namespace plumbline::properties::diagnostics {

/// The operands of the pair law, and the other values that a wrong formula may use.
struct VariantOperands : PairOperands {
  double r2 = 0;  ///< The squared distance.
  double eps2 = 0;
  double target_mass = 0;
  double first_mass = 0;  ///< Of body 0.
  double body_count = 0;
};

struct LawVariant {
  FaultKind fault = FaultKind::unknown;
  const char* message = "";
  /// Changes the operands so that the correct law gives the variant's term. Null for the correct law.
  void (*modify_operands)(VariantOperands&) = nullptr;
  /// Null if no contract can declare the variant.
  void (*patch_contract)(Contract&) = nullptr;
};

inline constexpr LawVariant correct_law;

/// Does not include correct_law.
std::span<const LawVariant> list_law_variants();

/// A kernel's outputs and those that a law predicts, at a sample of the targets.
class LawComparison {
 public:
  /// The prediction includes `self_term_factor` times each target's potential term with itself.
  LawComparison(const LawVariant& law, const Experiment& experiment, FieldOutput output,
                double self_term_factor = 0);

  /// The least-squares estimate of the factor in actual = factor * predicted.
  double fit_factor() const;

  bool matches_with_factor(double factor) const;

 private:
  struct Sample {
    Vec3 actual;
    Vec3 predicted;
  };

  std::vector<Sample> samples_;
};

}  // namespace plumbline::properties::diagnostics
