#pragma once

#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "core/data/description.h"

namespace diptych {

enum class ParameterType {
  number,
  integer,
  numbers,   ///< Comma-separated, in x,y,z order.
  integers,  ///< Likewise.
  choice,
  boolean,  ///< "true" or "false".
  text,
  file,
  layer,   ///< The name of a layer.
  layers,  ///< Several, comma-separated.
  formula,
};

/// What a parameter means, for widgets that do better than a slider.
enum class Role {
  none,
  azimuth,      ///< Degrees clockwise from north; with an `altitude` it is a direction.
  altitude,     ///< Degrees above the horizon.
  boxStart,     ///< The first cell of a box on the step's input.
  boxSize,      ///< Its size in cells.
  searchable,   ///< The keyword "auto" finds the best value and reports it as a `Finding`.
  probability,  ///< The "p" of a step that may be skipped.
  place,        ///< A position on the map, in the world coordinates of the step's input.
};

/// The one declaration from which sliders, validation and the reference are made.
struct Parameter {
  static constexpr double unlimited = 1e30;

  std::string name;
  ParameterType type = ParameterType::number;
  std::string help;
  std::string unit;
  /// The default, as text. Empty means that the parameter is optional and unset.
  std::string initial;
  Interval slider{0, 1};
  Interval limits{-unlimited, unlimited};
  bool logarithmic = false;
  /// The values of a choice; for any other type, the keywords that it also takes, such as "auto".
  std::vector<std::string> choices;
  bool takesPercent = false;  ///< A number may end in "%", which makes it a percentile of the data.
  int count = 0;              ///< How many fields a widget shows for a vector; 0 asks for one text field.
  Role role = Role::none;
  bool advanced = false;  ///< Folded away until asked for.
  bool offered = true;    ///< False if it has no meaning for this input.
  /// Fits the unit, default, slider, count or `offered` to an input.
  std::function<void(Parameter&, const Description&)> adapt;
  bool countsCells = false;  ///< A length in cells, which shrinks with a preview on a coarsened input.

  /// Says that it is a length in the unit that steps measure in on a grid.
  void measureOn(const Grid& grid) {
    unit = grid.lengthUnit();
    countsCells = grid.space == Space::pixels || grid.space == Space::sinogram;
  }

  bool isNumeric() const { return type <= ParameterType::integers; }
  bool isVector() const { return type == ParameterType::numbers || type == ParameterType::integers; }
  bool isWhole() const { return type == ParameterType::integer || type == ParameterType::integers; }
};

std::string toText(ParameterType type);

/// Reads a numeric value: one interval per component, with equal ends unless it is a range. Throws a usage error.
std::vector<Interval> parseNumbers(const Parameter& parameter, const std::string& value);

/// Throws a usage error that names the parameter and says what it takes.
void validate(const Parameter& parameter, const std::string& value);

}  // namespace diptych
