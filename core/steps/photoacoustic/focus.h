#pragma once

#include "core/steps/photoacoustic/reconstruction.h"

namespace diptych::detail {

struct Focus {
  enum class Doubt {
    none,
    vague,   ///< The best score is not clearly so.
    atEnd,   ///< Of the speeds that were tried.
    noPeak,  ///< The finding is then the file's speed, or water's.
  };
  Finding finding;
  Doubt doubt = Doubt::none;
};

/// Gives a region of a pass in host memory.
using ReadPass = std::function<Tile(const PassPtr&, const Region&)>;

/// On the middle slice of the first wavelength of the scan's middle frame.
Focus focusOf(const Reconstruction& reconstruction, const ReadPass& read);

}  // namespace diptych::detail
