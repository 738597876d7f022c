#pragma once

#include "kernels/photoacoustic/backproject_math.h"
#include "kernels/runtime/cuda_check.h"
#include "kernels/runtime/tiling.h"

// What the two backprojection kernels have in common.
namespace diptych::kernels {

struct BackprojectLaunch {
  struct Layer {
    const float* signals;
    float* image;
  };

  BackprojectParameters given;
  const Detector* detectors;
  const Layer* layers;
  int detectorCount, layerCount, length;
  std::int64_t tracePitch;
  View image;  ///< Of the first layer; the others are laid out alike.
  Tiling tiling;
  Int3 shape;

  void setPixelsPerBlock(int pixels) {
    shape = compactShape(image.box, pixels);
    tiling = {image.box, shape};
  }

  /// One of this block's pixels, which may lie beyond the image.
  __device__ Int3 pixel(int number) const {
    const Int3 corner = tiling.corner(blockIdx.x);
    return {corner[0] + number % shape[0], corner[1] + number / shape[0] % shape[1],
            corner[2] + number / (shape[0] * shape[1])};
  }
};

/// Plain sums of many layers.
void sumInGroups(Stream& stream, const Backprojection& work, BackprojectLaunch launch);

}  // namespace diptych::kernels
