#pragma once

#include <string>

// Every colour map has a twin that runs the other way, which `findColourMap` knows by name.

namespace diptych::detail {

constexpr std::string_view invertedSuffix = "-inverted";

inline bool isInverted(const std::string& map) { return map.ends_with(invertedSuffix); }

/// The name of its twin.
inline std::string invertedName(const std::string& map) {
  return isInverted(map) ? map.substr(0, map.size() - invertedSuffix.size()) : map + std::string(invertedSuffix);
}

}  // namespace diptych::detail
