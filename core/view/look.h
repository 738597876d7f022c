#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/data/default_look.h"
#include "core/view/histogram.h"

namespace diptych {

/// What the user chose about how some values are shown. What is left empty is automatic.
struct Look {
  std::string colourMap;
  std::optional<Interval> range;
  bool operator==(const Look&) const = default;
};

/// Looks by `subjectOf`. A choice made for heights thus never spoils a slope, and comes back with the heights.
using Looks = std::map<std::string, Look>;

/// What values are of, such as "elevation/slope/°". Before and after share their look when this is the same.
std::string subjectOf(const Description& description);

/// A look with nothing left open.
struct Colouring {
  enum class Method { colourMap, colours, labels };

  Method method = Method::colourMap;
  std::string colourMap;
  Interval range;
  int channel = 0;  ///< `allColours` for `Method::colours`.
  bool operator==(const Colouring&) const = default;
};

/// The channel that is shown when `wanted`, which may be `allColours`, is asked for.
int shownChannel(const Description& description, int wanted);

/// The range that the description asks for, or else one that suits the values.
Interval automaticRange(const Description& description, const Histogram& histogram);

Colouring colouringOf(const Description& description, const Look& look, Interval automatic, int wantedChannel);

}  // namespace diptych
