#include "core/io/dicom/stack_reader.h"

#include <algorithm>
#include <cstring>

#include "core/io/dicom/segments.h"
#include "core/io/dicom/values.h"
#include "core/io/storage/scratch.h"
#include "kernels/runtime/parallel.h"

namespace diptych::detail::dicom {
namespace {

template <class Action>
void inParallel(std::int64_t count, const std::stop_token& stop, Action action) {
  parallelFor(count, 1, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t i = first; i < last; ++i) {
      throwIfStopped(stop);
      action(i);
    }
  });
}

std::size_t bytesOfSlice(const Description& description) {
  return description.grid.size[0] * description.grid.size[1] * description.cellBytes();
}

/// Each file is opened once, and each frame decoded once, however many planes it holds.
void readSlices(const Stack& stack, std::int64_t count, std::byte* values, const std::stop_token& stop) {
  using PlanesByFrame = std::map<std::int64_t, std::vector<std::size_t>>;
  std::map<const Image*, PlanesByFrame> byImage;
  for (std::size_t i = 0; i < stack.planes.size(); ++i)
    byImage[stack.planes[i].image.get()][stack.planes[i].frame].push_back(i);
  const std::vector<std::pair<const Image*, PlanesByFrame>> images(byImage.begin(), byImage.end());

  const std::size_t sliceBytes = bytesOfSlice(stack.description);
  const Segmentation segmentation = stack.planes.front().image->segmentation;
  if (segmentation != Segmentation::none) std::memset(values, 0, count * sliceBytes);
  const auto read = segmentation == Segmentation::binary ? drawSegment : readValues;
  inParallel(std::ssize(images), stop, [&](std::int64_t i) {
    const Image& image = *images[i].first;
    const std::vector<std::pair<std::int64_t, std::vector<std::size_t>>> frames(images[i].second.begin(),
                                                                                images[i].second.end());
    const FileBody body(image.path);
    inParallel(std::ssize(frames), stop, [&](std::int64_t j) {
      const Frame frame(body, image.pixels, frames[j].first);
      for (const std::size_t at : frames[j].second)
        read(stack.planes[at], frame, stack.description.encoding.type, values + stack.slices[at] * sliceBytes);
    });
  });
}

/// Linearly between the two slices around each new one; labels take the nearer.
template <class T>
void resample(const Stack& stack, const T* uneven, T* even, const std::stop_token& stop) {
  const Description& description = stack.description;
  const std::vector<double>& heights = stack.unevenHeights;
  const std::int64_t depth = description.grid.size[2], count = bytesOfSlice(description) / sizeof(T);
  inParallel(depth * description.frames, stop, [&](std::int64_t slice) {
    const double z = slice % depth;
    const std::int64_t below = std::upper_bound(heights.begin(), heights.end() - 1, z) - heights.begin() - 1;
    double share = std::min((z - heights[below]) / (heights[below + 1] - heights[below]), 1.0);
    if (description.kind == Kind::labels) share = std::round(share);
    const T* lower = uneven + (slice / depth * std::ssize(heights) + below) * count;
    for (std::int64_t i = 0; i < count; ++i) {
      const double value = std::lerp(static_cast<double>(lower[i]), static_cast<double>(lower[count + i]), share);
      even[slice * count + i] = static_cast<T>(std::is_integral_v<T> ? std::round(value) : value);
    }
  });
}

}  // namespace

void readStack(const Stack& stack, std::byte* values, std::size_t memoryBytes, const std::stop_token& stop) {
  const Description& description = stack.description;
  if (stack.unevenHeights.empty())
    return readSlices(stack, description.grid.size[2] * description.frames, values, stop);
  const std::int64_t count = std::ssize(stack.unevenHeights) * description.frames;
  const Bytes uneven = allocateScratch(count * bytesOfSlice(description), memoryBytes);
  readSlices(stack, count, uneven.get(), stop);
  withType(description.encoding.type, [&]<class T>(T) {
    resample(stack, reinterpret_cast<const T*>(uneven.get()), reinterpret_cast<T*>(values), stop);
  });
}

}  // namespace diptych::detail::dicom
