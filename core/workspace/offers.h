#pragma once

#include <string>
#include <vector>

#include "core/data/dataset.h"
#include "core/recipe/recipe.h"
#include "core/workspace/branches.h"

namespace diptych {

/// A step or a preset that suits the data, and the recipe that taking it gives.
struct Offer {
  std::string title, help;
  std::string keywords;
  Recipe recipe;
  std::vector<Step> steps;  ///< The new ones alone.
  std::string placement;    ///< Says where they go, unless that is at the end.
  std::string group;        ///< A heading. The offers of one follow each other.
};

/// The steps that are made for this kind of input come first. Once a recipe has turned heights or signals into
/// something else, such a step goes before the one that did so, or takes its place if it would do the same.
std::vector<Offer> offersFor(const Inputs& inputs, const Recipe& recipe);

namespace detail {
/// The same, each added at the end and starting from a layer.
std::vector<Offer> offersFrom(const Inputs& inputs, const Recipe& recipe, const LayerChoice& from,
                              const LayerFiles& files);

/// A step that is not offered.
struct Refusal {
  std::string title, keywords;
  Message why;
};

/// The steps that `offersFor` leaves out; given a layer, those that `offersFrom` does.
std::vector<Refusal> refusalsFor(const Inputs& inputs, const Recipe& recipe, const std::optional<LayerChoice>& from,
                                 const LayerFiles& files);
}  // namespace detail

}  // namespace diptych
