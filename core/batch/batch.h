#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/data/job.h"
#include "core/engine/engine_options.h"
#include "core/io/open.h"
#include "core/io/write.h"
#include "core/recipe/recipe.h"

namespace diptych {

/// One of several processes that share a batch.
struct Shard {
  std::int64_t index = 0, count = 1;
};

/// One recipe over many inputs.
struct Batch {
  std::vector<std::string> inputs;  ///< Files, folders, built-in samples, and lists of any of those.
  Recipe recipe;                    ///< Its key and sample are set for each output.
  std::filesystem::path outFolder;
  std::optional<std::int64_t> count;  ///< Samples of each input, named "<stem>_<sample>"; else one, with no suffix.
  std::string format;                 ///< An extension; empty keeps each input's where that can hold the result.
  std::optional<ValueType> type;
  std::filesystem::path labelsFolder;  ///< Holds a label map with each input's relative name, in any format.
  std::filesystem::path labelsOutFolder;
  bool mosaic = false;  ///< The inputs are tiles of one raster, and each is computed with its neighbours.
  Shard shard;
  OpenOptions open;                       ///< Its `memoryBytes` is the budget of the whole batch.
  WriteOptions write;                     ///< With `overwrite` the batch starts afresh instead of resuming.
  std::vector<Device> devices{Device{}};  ///< Share the work.
  LayerFiles layers;  ///< A folder holds one for each input, named as labels are; a file serves all.
  /// What the same presets gave in an earlier release. A folder that was begun with it is finished with it.
  std::optional<Recipe> formerRecipe;
  bool decodesOnGpu = false;  ///< JPEGs, by nvJPEG, whose values differ slightly from libjpeg's.
  /// COCO's JSON or YOLO's folder. The boxes move with the steps, and are written in the same format.
  std::filesystem::path annotations;
  double leastVisible = 0;  ///< The share of a box that must stay within the result.
};

/// Calls come from any thread, one at a time. Each may be empty.
struct BatchObserver {
  std::function<void(std::int64_t samples)> planned;  ///< How many are left to make; the job's progress counts those.
  std::function<void(const std::string&)> warned;
  std::function<void(const std::string&)> failed;  ///< For one input or sample; the rest go on.
  /// The same two with their fields.
  std::function<void(const Message&)> onWarning, onFailure;
};

/// In samples, of this shard.
struct BatchReport {
  std::int64_t written = 0, alreadyThere = 0, failed = 0;
  Timings timings;
};

/// Makes what the output folder lacks. Blocks until done, on threads and engines of its own. Throws `Error` if the
/// batch as a whole is wrong, a device fails, or the job is cancelled; what was finished by then stays.
BatchReport runBatch(const Batch& batch, const BatchObserver& observer = {}, const Job& job = {});

}  // namespace diptych
