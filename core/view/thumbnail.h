#pragma once

#include <cstdint>
#include <vector>

#include "core/data/dataset.h"
#include "core/data/job.h"
#include "core/recipe/recipe.h"

namespace diptych {

class Engine;
struct FrameRequest;

/// A small upright picture. Pixels are as in a `ColourTable`, row after row, and transparent where there is no data.
struct Thumbnail {
  int width = 0, height = 0;
  std::vector<std::uint32_t> pixels;
};

/// A recipe's result as the window would first show it: of a volume the middle axial slice, of a wide landscape the
/// middle part, and of a very large picture a coarse version. Throws `Error`.
Thumbnail makeThumbnail(Engine& engine, const Inputs& inputs, const Recipe& recipe, int width, int height,
                        const Job& job = {});

namespace detail {

/// The same with the looks, the channel, the frame and the wavelength of `like`. `whole` shows all of a landscape.
Thumbnail thumbnailLike(const FrameRequest& like, Engine& engine, const Inputs& inputs, const Recipe& recipe, int width,
                        int height, const Job& job, bool whole = false);

}  // namespace detail

}  // namespace diptych
