#include "core/workspace/offers.h"

#include <algorithm>

#include "core/run/outline.h"
#include "core/steps/presets.h"
#include "core/steps/step_type.h"

namespace diptych {
namespace {

bool isStillLike(const Description& data, const Description& input) {
  return data.kind == input.kind && (input.kind != Kind::elevation || data.quantity == input.quantity);
}

/// Steps use heights and signals up, whereas a picture or a volume stays one.
bool isMadeFor(const StepType& type, Kind kind) {
  return (kind == Kind::elevation || kind == Kind::signals) && type.kinds == std::vector{kind};
}

class Offerer {
 public:
  Offerer(const Inputs& inputs, const Recipe& recipe)
      : inputs_(inputs), recipe_(recipe), outline_(outline(inputs, recipe)) {
    if (isStillLike(outline_.output, input())) return;
    for (std::size_t i = 0; i < outline_.steps.size(); ++i) {
      if (isStillLike(outline_.steps[i].input, input())) turn_ = i;
    }
  }

  const Description& input() const { return inputs_.image.description; }

  const Description& output() const { return outline_.output; }

  /// What a step of this type would work on.
  const Description& inputOf(const StepType& type) const {
    return goesAtTurn(type) ? outline_.steps[*turn_].input : outline_.output;
  }

  Offer place(Offer offer, const std::vector<Step>& steps) const {
    const bool atTurn = goesAtTurn(findStepType(steps.front().op));
    const auto at = recipe_.steps.begin() + static_cast<std::ptrdiff_t>(atTurn ? *turn_ : recipe_.steps.size());
    offer.recipe = recipe_;
    offer.recipe.steps.assign(recipe_.steps.begin(), at);
    std::ranges::copy(steps, std::back_inserter(offer.recipe.steps));
    offer.steps = steps;
    if (!atTurn) return offer;

    const bool replaces = !isStillLike(outline(inputs_, offer.recipe).output, input());
    offer.recipe.steps.insert(offer.recipe.steps.end(), at + (replaces ? 1 : 0), recipe_.steps.end());
    offer.placement = (replaces ? "Takes the place of " : "Goes before ") + findStepType(at->op).title;
    return offer;
  }

 private:
  bool goesAtTurn(const StepType& type) const { return turn_ && isMadeFor(type, input().kind); }

  const Inputs& inputs_;
  const Recipe& recipe_;
  Outline outline_;
  std::optional<std::size_t> turn_;  ///< The step after which the data is no longer like the input.
};

}  // namespace

std::vector<Offer> offersFor(const Inputs& inputs, const Recipe& recipe) {
  const Offerer offerer(inputs, recipe);
  std::vector<const StepType*> types;
  for (const StepType& type : stepTypes()) {
    if (whyUnsuitable(type, offerer.inputOf(type)).empty()) types.push_back(&type);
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
  }
  for (const Preset& preset : presets()) {
    // A whole chain in the middle of another would repeat its work.
    const StepType& first = findStepType(preset.recipe.steps.front().op);
    if (preset.kind != (preset.recipe.steps.size() == 1 ? offerer.inputOf(first) : offerer.output()).kind) continue;
    offers.push_back(offerer.place({"Preset: " + preset.name, preset.help}, preset.recipe.steps));
  }
  return offers;
}

}  // namespace diptych
