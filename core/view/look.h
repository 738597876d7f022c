#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/data/default_look.h"
#include "core/view/histogram.h"

namespace diptych {

/// One channel of a composite.
struct ChannelLook {
  std::uint32_t colour = 0;  ///< As in a `ColourTable`.
  std::optional<Interval> range;
  bool shown = true;
  bool operator==(const ChannelLook&) const = default;
};

/// How labels are drawn.
struct LabelLook {
  enum class Style { fills, outlines, both };
  Style style = Style::fills;
  std::set<std::int64_t> hidden;
  std::optional<std::int64_t> solo;               ///< Hides all others.
  std::map<std::int64_t, std::uint32_t> colours;  ///< In place of the labels' own.

  bool shows(std::int64_t label) const { return solo ? label == *solo : !hidden.contains(label); }
  bool operator==(const LabelLook&) const = default;
};

/// What the user chose about how some values are shown. What is left empty is automatic.
struct Look {
  std::string colourMap;
  std::optional<Interval> range;
  std::map<int, ChannelLook> channels;
  bool operator==(const Look&) const = default;
};

/// Looks by `subjectOf`. A choice made for heights thus never spoils a slope, and comes back with the heights.
using Looks = std::map<std::string, Look>;

/// What values are of, such as "elevation/slope/°". Before and after share their look when this is the same.
std::string subjectOf(const Description& description);

/// A look with nothing left open.
struct Colouring {
  enum class Method { colourMap, colours, labels, composite };

  Method method = Method::colourMap;
  std::string colourMap;
  Interval range;
  int channel = 0;                    ///< `allColours` for `Method::colours` and `Method::composite`.
  std::vector<ChannelLook> channels;  ///< Of a composite, each with its range.
  bool operator==(const Colouring&) const = default;
};

/// The channel that is shown when `wanted`, which may be `allColours`, is asked for.
int shownChannel(const Description& description, int wanted);

/// The range that the description asks for, or else one that suits the values.
Interval automaticRange(const Description& description, const Histogram& histogram);

Colouring colouringOf(const Description& description, const Look& look, Interval automatic, int wantedChannel);

}  // namespace diptych
