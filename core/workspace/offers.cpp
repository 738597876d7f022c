#include "core/workspace/offers.h"

#include <algorithm>

#include "core/data/default_look.h"
#include "core/run/outline.h"
#include "core/steps/choice_titles.h"
#include "core/steps/presets.h"
#include "core/steps/step_type.h"
#include "core/workspace/layer_names.h"
#include "core/workspace/starting_values.h"

namespace diptych {
namespace {

bool isStillLike(const Description& data, const Description& input) {
  return data.kind == input.kind && (input.kind != Kind::elevation || data.quantity == input.quantity);
}

/// Steps use heights and signals up, whereas a picture or a volume stays one.
bool isMadeFor(const StepType& type, Kind kind) {
  // A filter for signals may take the volume of a raster scan too.
  return (kind == Kind::elevation && type.kinds == std::vector{kind}) ||
         (kind == Kind::signals && type.kinds.front() == kind && std::ranges::count(type.kinds, Kind::picture) == 0);
}

using detail::readsLayers;

bool readsFile(const Inputs& inputs, const std::vector<Step>& steps) {
  return std::ranges::any_of(detail::namesReadBy({.steps = steps}),
                             [&](const std::string& name) { return inputs.layers.contains(name); });
}

/// Puts new steps where they fit, or at the end and starting from a layer.
class Offerer {
 public:
  Offerer(const Inputs& inputs, const Recipe& recipe) : inputs_(inputs), recipe_(recipe) {
    for (const auto& [name, layer] : inputs.layers) files_[name] = {layer.name};
    const Outline planned = outline(inputs, recipe);
    output_ = planned.output;
    for (const StepOutcome& step : planned.steps) stepInputs_.push_back(step.input);
    if (isStillLike(output_, input())) return;
    // Only the last branch leads to the result.
    for (std::size_t i = recipe.steps.size(); i-- > 0;) {
      const Step& step = recipe.steps[i];
      if (isStillLike(planned.steps[i].input, input())) {
        // What combines layers is no mere view of the heights, and no other step takes its place.
        if (std::ranges::none_of(findStepType(step.op).parameters, readsLayers)) turn_ = {i};
        return;
      }
      if (!step.from.empty()) return;
    }
  }

  Offerer(const Inputs& inputs, const Recipe& recipe, const detail::LayerChoice& from, LayerFiles files)
      : inputs_(inputs), recipe_(recipe), from_(from), files_(std::move(files)) {
    Recipe probe = recipe;
    detail::addBranch(probe, from, {{.op = stepTypes().front().name, .enabled = false}}, files_);
    output_ = outline(inputs, probe).steps.back().input;
  }

  const Inputs& inputs() const { return inputs_; }
  const Description& input() const { return inputs_.image.description; }
  const Description& output() const { return output_; }

  /// What a step of this type would work on.
  const Description& inputOf(const StepType& type) const {
    return goesAtTurn(type) ? stepInputs_[firstToGo(type)] : output_;
  }

  Offer place(Offer offer, const std::vector<Step>& steps) const {
    offer.recipe = recipe_;
    offer.steps = steps;
    if (goesAtTurn(findStepType(steps.front().op))) return placeAtTurn(std::move(offer));

    Offer atEnd = placeAtEnd(offer, from_);
    const std::vector<Parameter>& parameters = findStepType(steps.front().op).parameters;
    const bool isFormula = std::ranges::count(parameters, ParameterType::formula, &Parameter::type) > 0;
    if (!turn_ || !isFormula || readsFile(inputs_, atEnd.steps)) return atEnd;
    // Another survey is to be taken from the heights, and not from their hillshade.
    const Step& turning = recipe_.steps[turn_->index];
    detail::LayerChoice source{turning.from.empty() ? inputLayer : turning.from};
    if (turning.from.empty() && turn_->index > 0) source = {.step = turn_->index - 1};
    Offer branch = placeAtEnd(offer, source);
    branch.placement = "Starts a branch from before " + findStepType(turning.op).title;
    return readsFile(inputs_, branch.steps) ? branch : atEnd;
  }

 private:
  /// The step after which the data is no longer like the input.
  struct Turn {
    std::size_t index;
  };

  bool goesAtTurn(const StepType& type) const { return turn_ && isMadeFor(type, input().kind); }

  /// A step that objects to how the signals were prepared for another takes the place of that preparation too.
  std::size_t firstToGo(const StepType& type) const {
    for (std::size_t i = turn_->index; input().kind == Kind::signals; --i) {
      if (whyUnsuitable(type, stepInputs_[i]).empty()) return i;
      if (i == 0 || !recipe_.steps[i].from.empty() || !recipe_.steps[i - 1].as.empty()) break;
    }
    return turn_->index;
  }

  Offer placeAtEnd(Offer offer, const std::optional<detail::LayerChoice>& from) const {
    std::vector<Step>& all = offer.recipe.steps;
    if (from) {
      detail::addBranch(offer.recipe, *from, offer.steps, files_);
    } else {
      std::ranges::copy(offer.steps, std::back_inserter(all));
    }
    if (offer.steps.size() == 1) detail::chooseStartingLayers(inputs_, offer.recipe, all.size() - 1);
    offer.steps.back().values = all.back().values;
    return offer;
  }

  Offer placeAtTurn(Offer offer) const {
    std::vector<Step>& all = offer.recipe.steps;
    Step turning = all[turn_->index];
    const StepType& type = findStepType(offer.steps.front().op);
    const std::size_t first = firstToGo(type);
    all.resize(first);
    std::ranges::copy(offer.steps, std::back_inserter(all));
    all[first].from = recipe_.steps[first].from;
    turning.from.clear();

    const bool replaces = !isStillLike(outline(inputs_, offer.recipe).output, input());
    if (replaces) all.back().as = turning.as;
    // One reconstruction keeps the speed and the grid of another.
    for (const auto& [name, value] : turning.values) {
      const bool isShared =
          replaces && input().kind == Kind::signals && std::ranges::count(type.parameters, name, &Parameter::name) > 0;
      if (isShared && name != "output") all.back().values[name] = value;
    }
    if (!replaces) all.push_back(turning);
    all.insert(all.end(), recipe_.steps.begin() + static_cast<std::ptrdiff_t>(turn_->index) + 1, recipe_.steps.end());
    offer.placement = (replaces ? "Takes the place of " : "Goes before ") + findStepType(turning.op).title;
    for (std::size_t i = first; i < turn_->index; ++i)
      offer.placement += " and " + findStepType(recipe_.steps[i].op).title;
    return offer;
  }

  const Inputs& inputs_;
  const Recipe& recipe_;
  std::optional<detail::LayerChoice> from_;
  LayerFiles files_;
  Description output_;
  std::vector<Description> stepInputs_;
  std::optional<Turn> turn_;
};

/// A step that can do without a layer is offered once more with each file, as in "Resample like ct".
void offerWithFiles(const Offerer& offerer, const StepType& type, std::vector<Offer>& offers) {
  const Offer plain = offers.back();
  for (const Parameter& parameter : type.parameters) {
    if (parameter.type != ParameterType::layer || plain.steps.front().values.contains(parameter.name)) continue;
    for (const auto& [name, layer] : offerer.inputs().layers) {
      offers.push_back(offerer.place({type.title + " " + parameter.name + " " + name, parameter.help, plain.keywords},
                                     {{.op = type.name, .values = {{parameter.name, name}}}}));
    }
  }
}

/// Empty if the step is offered. A command is less strict, since any array may be a scan.
Message objectionToOffering(const StepType& type, const Description& input) {
  const bool isPhotograph =
      input.kind == Kind::picture && !input.acquisition && (isColour(input) || input.encoding.type == ValueType::uint8);
  if (isPhotograph && type.family == "photoacoustic")
    return {.cause = "it is for photoacoustic data, and this is a plain picture."};
  return objectionOf(type, input);
}

/// Brings the offers of each group up to its first.
void gatherGroups(std::vector<Offer>& offers) {
  for (auto first = offers.begin(); first != offers.end();) {
    first = std::stable_partition(first, offers.end(),
                                  [group = first->group](const Offer& offer) { return offer.group == group; });
  }
}

std::vector<Offer> offersOf(const Offerer& offerer) {
  std::vector<const StepType*> types;
  for (const StepType& type : stepTypes()) {
    if (objectionToOffering(type, offerer.inputOf(type)).cause.empty()) types.push_back(&type);
  }
  std::ranges::stable_partition(types, [&](const StepType* type) {
    return std::ranges::any_of(stepTypes(), [&](const StepType& other) {
      return other.family == type->family && isMadeFor(other, offerer.input().kind);
    });
  });

  std::vector<Offer> offers;
  offers.reserve(types.size());
  for (const StepType* type : types) {
    offers.push_back(offerer.place({type->title, type->help, type->name + " " + type->family},
                                   {{.op = type->name, .values = tellingValues(*type, offerer.inputOf(*type))}}));
    offers.back().group = detail::titleOfChoice(type->family);
    offerWithFiles(offerer, *type, offers);
  }
  for (const Preset& preset : presets()) {
    // A whole chain in the middle of another would repeat its work.
    const StepType& first = findStepType(preset.recipe.steps.front().op);
    const Kind kind = (preset.recipe.steps.size() == 1 ? offerer.inputOf(first) : offerer.output()).kind;
    // Objects are found in a plane as they are in a stack.
    const bool findsObjects = findStepType(preset.recipe.steps.back().op).family == "labels";
    if (preset.kind != kind && !(findsObjects && kind == Kind::picture)) continue;
    offers.push_back(offerer.place({"Preset: " + preset.name, preset.help}, preset.recipe.steps));
    offers.back().group = "Presets";
  }
  // Whoever has added a file wants to use it.
  const auto others = std::ranges::stable_partition(
      offers, [&](const Offer& offer) { return readsFile(offerer.inputs(), offer.steps); });
  std::for_each(offers.begin(), others.begin(), [](Offer& offer) { offer.group = "With your layers"; });
  gatherGroups(offers);
  return offers;
}

}  // namespace

std::vector<Offer> offersFor(const Inputs& inputs, const Recipe& recipe) { return offersOf({inputs, recipe}); }

std::vector<Offer> detail::offersFrom(const Inputs& inputs, const Recipe& recipe, const LayerChoice& from,
                                      const LayerFiles& files) {
  return offersOf({inputs, recipe, from, files});
}

std::vector<detail::Refusal> detail::refusalsFor(const Inputs& inputs, const Recipe& recipe,
                                                 const std::optional<LayerChoice>& from, const LayerFiles& files) {
  const Offerer offerer = from ? Offerer(inputs, recipe, *from, files) : Offerer(inputs, recipe);
  std::vector<Refusal> refusals;
  for (const StepType& type : stepTypes()) {
    const Message why = objectionToOffering(type, offerer.inputOf(type));
    if (!why.cause.empty()) refusals.push_back({type.title, type.name + " " + type.help, why});
  }
  return refusals;
}

}  // namespace diptych
