#include "core/run/plan.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/data/intent.h"
#include "core/engine/engine_state.h"
#include "core/run/input_map.h"
#include "core/run/plan_sources.h"
#include "core/steps/by_products.h"
#include "core/steps/channel_draws.h"
#include "core/steps/layers/layer_table.h"
#include "core/steps/layers/names.h"
#include "core/steps/named_labels.h"
#include "core/steps/step_context.h"
#include "core/steps/terrain/carried_contours.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

using detail::Branch;
using detail::PlanSources;

/// Which steps the result, or a layer that is shown, depends on.
std::vector<bool> neededSteps(const Recipe& recipe, const std::vector<std::string>& shown) {
  std::vector<bool> needed(recipe.steps.size());
  std::set<std::string> wanted(shown.begin(), shown.end());
  bool nextWantsIt = true;
  for (std::size_t index = recipe.steps.size(); index-- > 0;) {
    const Step& step = recipe.steps[index];
    needed[index] = nextWantsIt || wanted.contains(step.as);
    if (const std::optional<Step> other = detail::byProductOf(recipe, index))
      needed[index] = needed[index] || wanted.contains(other->as);
    // The labels move with the steps above.
    nextWantsIt = needed[index] && (step.from.empty() || step.from == labelsLayer);
    if (!needed[index]) continue;
    if (!step.from.empty()) wanted.insert(step.from);
    if (!step.enabled) continue;
    for (std::string& name : layersUsedBy(step)) {
      if (!name.empty()) wanted.insert(std::move(name));
    }
  }
  return needed;
}

void takeResult(Chain chain, Plan& plan) {
  plan.image = chain.image();
  plan.labels = chain.labels();
  plan.output = plan.image->source ? chain.description() : plan.image->description;
  plan.displacement = [chain = std::move(chain)] { return chain.displacement(); };
}

class Planner {
 public:
  Planner(const PlanSources& sources, const Recipe& recipe, Engine* engine, const Job& job,
          std::optional<ValueType> outputType)
      : recipe_(recipe),
        coarseness_(sources.coarseness),
        isSketch_(engine == nullptr),
        current_{Chain(sources.image, sources.labels, recipe.sampling, engine, job), sources.placing},
        plan_{.input = sources.image,
              .inputLabels = sources.labels,
              .record = {{}, recipe.sampling, recipe.seed, recipe.sample, recipe.key}} {
    plan_.steps.reserve(recipe.steps.size());
    plan_.record.steps.reserve(recipe.steps.size());
    current_.chain.setOutputType(outputType);
    layers_.add(inputLayer, current_);
    if (sources.labels) layers_.add(labelsLayer, {current_.chain.startedFrom(sources.labels), sources.placing});
    for (const auto& [name, layer] : sources.layers)
      layers_.add(name, {current_.chain.startedFrom(layer.pass), layer.placing});
  }

  Plan plan(const std::vector<std::string>& shown) && {
    const std::vector<bool> needed = neededSteps(recipe_, shown);
    for (std::size_t index = 0; index < recipe_.steps.size(); ++index) follow(index, needed[index]);
    detail::InputMap map{unmappedBy_.empty() ? *current_.chain.mapToStart() : CellMap{}, std::move(cuts_)};
    plan_.mapToInput = [map = std::move(map), step = unmappedBy_] {
      if (step.empty()) return map;
      throw usageError("boxes and points cannot follow it onto other cells; leave them out.").within(step);
    };
    showContours("", current_.chain.description(), shown);
    takeResult(std::move(current_.chain), plan_);
    if (!keepsIntent_) plan_.output.metadata.erase(detail::intentKey);
    // A by-product is only for views, and gives way to a layer of the same name.
    for (auto& [name, branch, step] : byProducts_) {
      if (std::ranges::count(layers_.names(), name) == 0) layers_.add(name, std::move(branch), step);
    }
    for (const auto& [name, branch, step] : layers_.entries()) {
      plan_.layers.push_back({name, branch.chain.description(), step});
      if (std::ranges::count(shown, name) == 0) continue;
      const auto ofLayer = std::make_shared<Plan>();
      takeResult(branch.chain, *ofLayer);
      plan_.shown[name] = ofLayer;
      showContours(name, branch.chain.description(), shown);
    }
    return std::move(plan_);
  }

 private:
  void showContours(const std::string& layer, const Description& data, const std::vector<std::string>& shown) {
    if (shown.empty() || std::ranges::count(shown, detail::contourHeightsOf(layer)) == 0) return;
    plan_.shown[detail::contourHeightsOf(layer)] =
        std::make_shared<Plan>(Plan{.image = data.contours ? data.contours->heights : nullptr});
  }

  /// A step that is wrong passes its input on, in a sketch, so that the mistake is reported once.
  void follow(std::size_t index, bool needed) {
    const Step& step = recipe_.steps[index];
    StepOutcome& outcome =
        plan_.steps.emplace_back(StepOutcome{.input = current_.chain.description(), .needed = needed});
    std::vector<Step> recorded;
    attempt(index, [&] {
      if (!step.from.empty()) {
        current_ = layers_.find(step.from, current_);
        outcome.input = current_.chain.description();
      }
      if (!needed) current_.chain = current_.chain.withoutEngine();
      if (!step.enabled) return;
      addByProduct(index);
      std::vector<Step> drawn = build(index, outcome);
      if (needed) recorded = std::move(drawn);
    });
    attempt(index, [&] {
      if (step.as.empty()) return;
      if (const std::string why = whyNoLayerName(step.as); !why.empty()) throw usageError(why);
      layers_.add(step.as, current_, index);
    });
    noteMapping(index);
    if (recorded.empty()) recorded = {step};
    record(index, std::move(recorded));
  }

  void addByProduct(std::size_t index) {
    const std::optional<Step> other = detail::byProductOf(recipe_, index);
    if (!other || !whyUnsuitable(findStepType(other->op), current_.chain.description()).empty()) return;
    const StepType& type = findStepType(other->op);
    const Random random(Key{}.with(recipe_.seed, recipe_.key, recipe_.sample, stepId(recipe_, index)));
    const Arguments arguments(type, *other, current_.chain.description(), random, coarseness_);
    Branch branch = current_;
    StepOutcome unheard;
    StepContext context(branch, layers_, arguments, random, unheard);
    branch.chain.dependOn(arguments.key());
    type.build(context);
    byProducts_.push_back({other->as, std::move(branch), index});
  }

  /// Only what is made of the input by moves that can be retraced has a map back to it.
  void noteMapping(std::size_t index) {
    const Step& step = recipe_.steps[index];
    if (!step.from.empty()) {
      const auto layer = cutsOfMappedLayers_.find(step.from);
      unmappedBy_ = layer == cutsOfMappedLayers_.end() ? stepId(recipe_, index) : "";
      if (unmappedBy_.empty()) cuts_ = layer->second;
    }
    const CellMap* map = current_.chain.mapToStart();
    if (unmappedBy_.empty() && map == nullptr) unmappedBy_ = stepId(recipe_, index);
    if (!unmappedBy_.empty()) return;
    if (plan_.steps[index].applied && map->bends().empty() && findStepType(step.op).family != "geometry")
      cuts_.push_back({map->first(), current_.chain.description().grid.size});
    if (!step.as.empty()) cutsOfMappedLayers_[step.as] = cuts_;
  }

  template <class Work>
  void attempt(std::size_t index, const Work& work) {
    try {
      work();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::usage) throw;
      if (!isSketch_) throw error.within(stepId(recipe_, index));
      StepOutcome& outcome = plan_.steps[index];
      outcome.mistake = error.message();
      outcome.error = error.what();
      if (!plan_.error.empty()) return;
      plan_.mistake = error.message().within(stepId(recipe_, index));
      plan_.error = plan_.mistake.text();
    }
  }

  /// Adds one step to the current branch, and returns what stands for it in a record.
  std::vector<Step> build(std::size_t index, StepOutcome& outcome) {
    const Step& step = recipe_.steps[index];
    const StepType& type = findStepType(step.op);
    if (detail::takesAsIntensities(type, current_.chain.description())) takeAsIntensities(outcome);
    const Description& input = current_.chain.description();
    if (const Message why = objectionOf(type, input); !why.cause.empty()) throw Error(why, ErrorCode::usage);
    const Random random(Key{}.with(recipe_.seed, recipe_.key, recipe_.sample, stepId(recipe_, index)));
    const Arguments arguments(type, step, input, random, coarseness_);

    // A step that is not drawn is still tried, so that a mistake in it shows in every sample.
    const double probability = type.skippable ? arguments.number("p") : 1;
    const bool drawn = random.named("applied").uniform() < probability;
    Branch next{drawn ? current_.chain : current_.chain.withoutEngine(), current_.placing};
    StepOutcome result = outcome;
    StepContext context(next, layers_, arguments, random, result);
    next.chain.beginStep();
    next.chain.dependOn(arguments.key());
    detail::buildStep(type, context, random, coarseness_);
    detail::carryContours(type, context, current_, layers_, random, coarseness_);
    if (probability < 1 && next.chain.description().whole() != input.whole()) {
      throw usageError("'p' is only for steps that keep the size of their input; remove it.");
    }

    if (!drawn) {
      Step skipped = step;
      skipped.enabled = false;
      return {skipped};
    }
    keepsIntent_ &= type.family == "geometry";
    current_ = std::move(next);
    outcome = std::move(result);
    outcome.applied = true;
    layers_.warned.insert(outcome.warnings.begin(), outcome.warnings.end());
    return context.record();
  }

  void takeAsIntensities(StepOutcome& outcome) {
    Pass plain = *current_.chain.image();
    plain.description = detail::asIntensities(plain.description);
    plain.key = plain.key.with("as intensities");
    current_.chain.continueFrom(std::make_shared<Pass>(std::move(plain)));
    outcome.input = current_.chain.description();
    outcome.warnings.add({.cause = "its input is a label map, whose numbers are taken as intensities.",
                          .remedy = {"If that is meant, open it with --kind " + toText(outcome.input.kind) + ".",
                                     Remedy::Setting::kind}});
  }

  /// A step that is recorded as others must not change the names, and so the draws, of those after it.
  void record(std::size_t index, std::vector<Step> steps) {
    const Step& original = recipe_.steps[index];
    steps.front().from = original.from;
    steps.back().as = original.as;
    Recipe& record = plan_.record;
    const std::string originalId = stepId(recipe_, index);
    for (Step& step : steps) {
      const std::string id = originalId + (step.op == original.op ? "" : "/" + step.op);
      record.steps.emplace_back(std::move(step)).id.clear();
      if (stepId(record, record.steps.size() - 1) != id) record.steps.back().id = id;
    }
  }

  const Recipe& recipe_;
  std::int64_t coarseness_;
  bool isSketch_;
  bool keepsIntent_ = true;
  std::vector<detail::Cut> cuts_;
  std::map<std::string, std::vector<detail::Cut>> cutsOfMappedLayers_{{inputLayer, {}}};
  std::string unmappedBy_;
  detail::LayerTable layers_;
  std::vector<detail::LayerTable::Entry> byProducts_;
  Branch current_;
  Plan plan_;
};

}  // namespace

Plan makePlan(Engine& engine, const Inputs& inputs, const Recipe& recipe, const Job& job,
              std::optional<ValueType> outputType) {
  const StageTimer timer(engine.state(), &Timings::planning);
  return Planner(detail::sourcesOf(inputs, recipe.sampling), recipe, &engine, job, outputType).plan({});
}

Plan sketchPlan(const Inputs& inputs, const Recipe& recipe) { return detail::planShowing(nullptr, inputs, recipe, {}); }

Plan makeCoarsePlan(Engine& engine, const Inputs& inputs, const Recipe& recipe, std::int64_t factor, const Job& job) {
  return detail::planShowing(&engine, inputs, recipe, {}, job, factor);
}

Plan detail::planShowing(Engine* engine, const Inputs& inputs, const Recipe& recipe,
                         const std::vector<std::string>& shown, const Job& job, std::int64_t coarseness) {
  PlanSources sources = sourcesOf(inputs, recipe.sampling);
  if (coarseness > 1) sources = coarsened(*engine, std::move(sources), coarseness);
  return Planner(sources, recipe, engine, job, {}).plan(shown);
}

std::vector<std::filesystem::path> filesRead(const Inputs& inputs, const std::vector<StepOutcome>& steps) {
  std::vector<std::filesystem::path> files = inputs.image.files;
  if (inputs.labels) std::ranges::copy(inputs.labels->files, std::back_inserter(files));
  for (const auto& [name, layer] : inputs.layers) std::ranges::copy(layer.files, std::back_inserter(files));
  for (const StepOutcome& step : steps) std::ranges::copy(step.files, std::back_inserter(files));
  return files;
}

Outline outline(const Inputs& inputs, const Recipe& recipe) {
  try {
    Plan plan = sketchPlan(inputs, recipe);
    return {std::move(plan.steps), std::move(plan.output), std::move(plan.error), std::move(plan.mistake),
            std::move(plan.layers)};
  } catch (const Error& error) {
    const Description& input = inputs.image.description;
    return {std::vector<StepOutcome>(recipe.steps.size(), {.input = input}), input, error.what(), error.message()};
  }
}

}  // namespace diptych
