#include "core/io/microscopy/page_stack.h"

#include <algorithm>
#include <cmath>

#include "core/data/text.h"
#include "core/io/storage/file.h"

namespace diptych::detail {

std::int64_t PlaneOrder::numberOf(std::int64_t channel, std::int64_t slice, std::int64_t frame) const {
  std::int64_t number = 0, stride = 1;
  for (const char letter : letters) {
    number += stride * (letter == 'C' ? channel : letter == 'Z' ? slice : frame);
    stride *= letter == 'C' ? channels : letter == 'Z' ? slices : frames;
  }
  return number;
}

std::int64_t stackSize(double given) { return given >= 1 && given < 2e6 ? static_cast<std::int64_t>(given) : 0; }

std::vector<PageStack::Plane> planesOf(const std::vector<TiffPage>& pages, std::int64_t count,
                                       const std::filesystem::path& path) {
  const TiffPage& first = pages.front();
  const double planeBytes = 1.0 * first.form.width * first.form.height * first.form.samples * first.form.bits / 8;
  const bool follow = pages.size() == 1 && count > 1 && first.plainValuesAt > 0 && planeBytes > 0 &&
                      first.plainValuesAt + count * planeBytes <= File(path).size();
  std::vector<PageStack::Plane> planes(follow ? count : std::ssize(pages));
  for (std::int64_t i = 0; i < std::ssize(planes); ++i) planes[i] = {0, pages[follow ? 0 : i], follow ? i : 0};
  return planes;
}

void arrange(PageStack& stack, const PlaneOrder& order) {
  const std::vector<PageStack::Plane> stored = std::exchange(stack.planes, {});
  const PageForm& form = stored.front().page.form;
  for (std::int64_t frame = 0; frame < order.frames; ++frame) {
    for (std::int64_t slice = 0; slice < order.slices; ++slice) {
      for (std::int64_t channel = 0; channel < order.channels; ++channel) {
        const PageStack::Plane& plane = stack.planes.emplace_back(stored.at(order.numberOf(channel, slice, frame)));
        PageForm own = plane.page.form;
        // Each channel may be shown through a palette of its own.
        if (stack.meaning != PageMeaning::shades)
          std::tie(own.photometric, own.colourPalette) = std::tie(form.photometric, form.colourPalette);
        if (own != form)
          throw fileError(stack.files[plane.file], "has pages of different sizes or types in one stack.",
                          {"Split it."});
      }
    }
  }
  Description& data = stack.description = describePage(form, stack.meaning, stack.files.front());
  data.channels *= static_cast<int>(std::min<std::int64_t>(order.channels, 1 << 14));
  data.hasAlpha &= order.channels == 1;
  data.grid.size[2] = order.slices;
  data.frames = order.frames;
  place(data, {});
}

void place(Description& description, const Affine& indexToMillimetres) {
  description.grid.indexToWorld = indexToMillimetres;
  if (description.grid.size[2] == 1 && indexToMillimetres == Affine{}) return;
  description.kind = Kind::volume;
  description.grid.space = Space::patient;
  description.hasAlpha = false;
}

std::string placementText(const Affine& indexToWorld) {
  std::vector<std::string> numbers(12);
  for (int i = 0; i < 12; ++i) numbers[i] = toText((i < 9 ? indexToWorld.axes[i / 3] : indexToWorld.origin)[i % 3]);
  return join(numbers, " ");
}

std::optional<Affine> placementIn(const std::string& text) {
  const std::vector<std::string> numbers = split(text, " ");
  if (numbers.size() != 12) return std::nullopt;
  Affine map;
  for (int i = 0; i < 12; ++i) (i < 9 ? map.axes[i / 3] : map.origin)[i % 3] = toNumber(numbers[i]).value_or(NAN);
  return map;
}

}  // namespace diptych::detail
