#include "core/run/plan.h"

#include <utility>

#include "core/engine/engine_state.h"
#include "core/steps/step_context.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

struct Sources {
  PassPtr image, labels;
  std::int64_t coarseness = 1;
};

Sources sourcesOf(const Inputs& inputs) {
  Sources sources{sourcePass(inputs.image)};
  if (!inputs.labels) return sources;
  const Grid &image = inputs.image.description.grid, &labels = inputs.labels->description.grid;
  if (!coincide(image, labels)) {
    throw Error(ErrorCode::file, inputs.labels->name + ": the labels lie on another grid than the image; resample " +
                                     "them onto it.\n  image:  " + toText(image) + "\n  labels: " + toText(labels));
  }
  sources.labels = sourcePass(*inputs.labels);
  return sources;
}

/// Adds one step to a chain, and returns what stands for it in a record.
std::vector<Step> addStep(Chain& chain, const Recipe& recipe, std::size_t index, std::int64_t coarseness,
                          StepOutcome& outcome) {
  const Step& step = recipe.steps[index];
  const StepType& type = findStepType(step.op);
  if (const std::string why = whyUnsuitable(type, chain.description()); !why.empty()) {
    throw usageError(why);
  }
  const Random random(Key{}.with(recipe.seed, recipe.key, recipe.sample, stepId(recipe, index)));
  const Arguments arguments(type, step, chain.description(), random, coarseness);

  // A step that is not drawn is still tried, so that a mistake in it shows in every sample.
  const double probability = type.skippable ? arguments.number("p") : 1;
  const bool drawn = random.named("applied").uniform() < probability;
  Chain next = drawn ? chain : chain.withoutEngine();
  StepOutcome result = outcome;
  StepContext context(next, arguments, random, result);
  next.beginStep();
  next.dependOn(arguments.key());
  type.build(context);
  if (probability < 1 && next.description().whole() != chain.description().whole()) {
    throw usageError("'p' is only for steps that keep the size of their input; remove it.");
  }

  Step skipped = step;
  skipped.enabled = false;
  if (!drawn) return {skipped};
  chain = std::move(next);
  outcome = std::move(result);
  outcome.applied = true;
  return context.record();
}

Plan planFrom(const Sources& sources, const Recipe& recipe, Engine* engine, const Job& job,
              std::optional<ValueType> outputType = {}) {
  Plan plan{.input = sources.image, .inputLabels = sources.labels, .record = recipe};
  plan.record.steps.clear();
  Chain chain(sources.image, sources.labels, recipe.sampling, engine, job);
  chain.setOutputType(outputType);
  for (std::size_t index = 0; index < recipe.steps.size(); ++index) {
    StepOutcome& outcome = plan.steps.emplace_back(StepOutcome{.input = chain.description()});
    std::vector<Step> recorded{recipe.steps[index]};
    try {
      if (recipe.steps[index].enabled) recorded = addStep(chain, recipe, index, sources.coarseness, outcome);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::usage) throw;
      outcome.error = error.what();
      if (plan.error.empty()) plan.error = stepId(recipe, index) + ": " + outcome.error;
      if (engine) throw usageError(plan.error);
    }
    // A step that is recorded as others must not change the names, and so the draws, of those after it.
    for (Step& step : recorded) {
      const bool itself = step.op == recipe.steps[index].op;
      step.id = stepId(recipe, index) + (itself ? "" : "/" + step.op);
      const std::string id = std::exchange(plan.record.steps.emplace_back(step).id, "");
      if (stepId(plan.record, plan.record.steps.size() - 1) != id) plan.record.steps.back().id = id;
    }
  }
  plan.image = chain.image();
  plan.labels = chain.labels();
  plan.output = plan.image->source ? chain.description() : plan.image->description;
  plan.displacement = [chain] { return chain.displacement(); };
  return plan;
}

PassPtr coarsened(Engine& engine, const PassPtr& input, std::int64_t factor) {
  const Key key = input->key.with("overview", factor);
  return *engine.state().memo.obtain(key, [&] {
    const PassPtr means = shrunk(input, {factor, factor, 1});
    const auto overview = input->source->overview(factor);
    return overview ? std::make_shared<Pass>(Pass{key, means->description, input->encoding, overview}) : means;
  });
}

}  // namespace

Plan makePlan(Engine& engine, const Inputs& inputs, const Recipe& recipe, const Job& job,
              std::optional<ValueType> outputType) {
  const StageTimer timer(engine.state(), &Timings::planning);
  return planFrom(sourcesOf(inputs), recipe, &engine, job, outputType);
}

Plan sketchPlan(const Inputs& inputs, const Recipe& recipe) { return planFrom(sourcesOf(inputs), recipe, nullptr, {}); }

Plan makeCoarsePlan(Engine& engine, const Inputs& inputs, const Recipe& recipe, std::int64_t factor, const Job& job) {
  const Sources fine = sourcesOf(inputs);
  const PassPtr labels = fine.labels ? shrunk(fine.labels, {factor, factor, 1}) : nullptr;
  return planFrom({coarsened(engine, fine.image, factor), labels, factor}, recipe, &engine, job);
}

std::vector<std::filesystem::path> filesRead(const Inputs& inputs, const std::vector<StepOutcome>& steps) {
  std::vector<std::filesystem::path> files = inputs.image.files;
  if (inputs.labels) std::ranges::copy(inputs.labels->files, std::back_inserter(files));
  for (const StepOutcome& step : steps) std::ranges::copy(step.files, std::back_inserter(files));
  return files;
}

Outline outline(const Inputs& inputs, const Recipe& recipe) {
  try {
    Plan plan = sketchPlan(inputs, recipe);
    return {std::move(plan.steps), std::move(plan.output), std::move(plan.error)};
  } catch (const Error& error) {
    const Description& input = inputs.image.description;
    return {std::vector<StepOutcome>(recipe.steps.size(), {.input = input}), input, error.what()};
  }
}

}  // namespace diptych
