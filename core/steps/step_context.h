#pragma once

#include "core/engine/passes/chain.h"
#include "core/steps/arguments.h"
#include "core/steps/outcome.h"

namespace diptych {

/// What a step's `build` works with: it reads its `arguments` and its `input`, and adds work to the `chain`.
class StepContext {
 public:
  StepContext(Chain& work, const Arguments& values, const Random& random, StepOutcome& report);

  Chain& chain;
  const Arguments& arguments;
  const Description input;
  StepOutcome& outcome;

  /// The step's own draws. Asking for them makes all that it adds afterwards depend on the seed.
  Random random();
  void warn(std::string warning) { outcome.warnings.push_back(std::move(warning)); }

  /// Puts a value that was searched for into the record.
  void recordValue(const std::string& name, std::string text) { record_.front().values[name] = std::move(text); }
  /// Records the step as plainer ones that give the same values.
  void recordAs(std::vector<Step> steps);
  const std::vector<Step>& record() const { return record_; }

 private:
  Random random_;
  std::vector<Step> record_;
};

}  // namespace diptych
