#pragma once

#include <optional>
#include <string>

#include "core/data/dataset.h"

namespace diptych::detail {

/// What is known of where some data lies, beyond its grid.
struct Placing {
  enum class Order {
    placed,  ///< Its grid says so, unless that is a picture's.
    cells,   ///< A bare array, whose cells follow another's in order.
    shown,   ///< A PNG or a JPEG, which holds a plane as the window shows it.
  };
  Order order = Order::placed;
  /// Data with no place can be placed only on what comes from the same file, which this number tells.
  int origin = 0;
  Warnings warnings;  ///< For whoever uses the data.
};

Placing placingOf(const Dataset& dataset, int origin);
bool isPlaced(const Placing& placing, const Grid& grid);

/// The grid of data with no place when it is laid on another's cells, if it has their size.
std::optional<Grid> laidOn(const Description& target, const std::string& name, const Placing& placing, const Grid& own,
                           Warnings& warnings);

}  // namespace diptych::detail
