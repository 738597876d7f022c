#pragma once

#include "core/data/warnings.h"
#include "core/io/microscopy/tiff_values.h"

namespace diptych::detail {

/// One image of a TIFF or of a set of them: which page holds each of its planes.
struct PageStack {
  struct Plane {
    std::size_t file = 0;
    TiffPage page;
    std::int64_t planesOn = 0;  ///< As for `readPage`.
  };

  std::vector<std::filesystem::path> files;
  std::vector<Plane> planes;  ///< The channels of a slice, then the slices of a frame, then the frames.
  PageMeaning meaning = PageMeaning::shades;
  Description description;
  Warnings warnings;
};

/// How many planes there are along each axis, and the axes' letters from the fastest in the file to the slowest.
struct PlaneOrder {
  std::int64_t channels = 1, slices = 1, frames = 1;
  std::string letters = "CZT";

  std::int64_t count() const { return channels * slices * frames; }
  /// The place of a plane in the file's order.
  std::int64_t numberOf(std::int64_t channel, std::int64_t slice, std::int64_t frame) const;
};

/// A size that a file's text gives, or 0 if it is none that a stack can have.
std::int64_t stackSize(double given);

/// The pages of one file as planes. If they are fewer than `count`, the planes follow the first page's values, as far
/// as the file has room for them all.
std::vector<PageStack::Plane> planesOf(const std::vector<TiffPage>& pages, std::int64_t count,
                                       const std::filesystem::path& path);

/// Sorts the stack's planes from the file's order into its own, and describes their sizes and values.
void arrange(PageStack& stack, const PlaneOrder& order);
/// Makes a volume of what has slices or a place.
void place(Description& description, const Affine& indexToMillimetres);

/// The origin and the directions, for which these formats have no fields, as 12 numbers.
std::string placementText(const Affine& indexToWorld);
std::optional<Affine> placementIn(const std::string& text);

}  // namespace diptych::detail
