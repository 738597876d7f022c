#include "core/steps/layers/placing.h"

#include "core/data/upright.h"
#include "core/engine/passes/alignment.h"
#include "core/io/arrays/variables.h"
#include "core/io/storage/file.h"

namespace diptych::detail {

Placing placingOf(const Dataset& dataset, int origin) {
  const Grid& grid = dataset.description.grid;
  const std::string extension = extensionOf(dataset.name);
  if (extension == ".png" || extension == ".jpg" || extension == ".jpeg") return {Placing::Order::shown, origin};
  const bool isBareStack =
      extension.starts_with(".tif") && grid.space == Space::patient && grid.indexToWorld == Affine{};
  const bool isBareArray = extension == ".npy" || dataset.description.metadata.contains(variableKey);
  return {isBareArray || isBareStack ? Placing::Order::cells : Placing::Order::placed, origin};
}

bool isPlaced(const Placing& placing, const Grid& grid) {
  // An image is placed by its detectors, whatever held the traces.
  return hasPlace(grid) && (placing.order == Placing::Order::placed || grid.space == Space::scanner);
}

std::optional<Grid> laidOn(const Description& target, const std::string& name, const Placing& placing, const Grid& own,
                           Warnings& warnings) {
  Grid upright = uprightGrid(target);
  if (placing.order == Placing::Order::shown && own.size == upright.size && !coincide(upright, target.grid)) {
    warnings.add(
        {.cause = "the layer '" + name +
                  "' is a picture, and is laid on the data as the window shows that, not in the order of its cells.",
         .remedy = {"For that order, use .npy or .tif."}});
    return upright;
  }
  return own.size == target.grid.size ? std::optional(target.grid) : std::nullopt;
}

}  // namespace diptych::detail
