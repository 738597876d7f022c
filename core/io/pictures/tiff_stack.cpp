#include "core/io/pictures/tiff_stack.h"

#include <algorithm>
#include <cstring>

#include "core/data/length_unit.h"
#include "core/data/text.h"
#include "core/io/storage/file.h"
#include "kernels/runtime/parallel.h"

namespace diptych {
namespace {

constexpr std::string_view imageJMark = "ImageJ=";

class StackText {
 public:
  explicit StackText(const std::string& text)
      : lines_(text.starts_with(imageJMark) ? split(text, "\n") : std::vector<std::string>()) {}

  std::string text(const std::string& key) const {
    const auto line =
        std::ranges::find_if(lines_, [&](const std::string& each) { return each.starts_with(key + "="); });
    return line == lines_.end() ? "" : trimmed(line->substr(key.size() + 1));
  }
  double number(const std::string& key, double otherwise) const { return toNumber(text(key)).value_or(otherwise); }
  std::int64_t count(const std::string& key, double otherwise) const {
    const double value = number(key, otherwise);
    return value >= 1 && value < 1e6 ? static_cast<std::int64_t>(value) : 0;
  }

 private:
  std::vector<std::string> lines_;
};

std::optional<Affine> placeOf(const StackText& text, const GdalRaster& first) {
  if (const std::vector<std::string> numbers = split(text.text("placement"), " "); numbers.size() == 12) {
    Affine place;
    for (int i = 0; i < 12; ++i) (i < 9 ? place.axes[i / 3] : place.origin)[i % 3] = toNumber(numbers[i]).value_or(NAN);
    return place;
  }
  const std::optional<double> millimetres = millimetresPerUnit(text.text("unit"));
  if (!millimetres) return std::nullopt;
  const auto step = [&](const char* tag) { return 1 / toNumber(first.tag(tag)).value_or(1); };
  return Affine::scaling(Vec3{step("TIFFTAG_XRESOLUTION"), step("TIFFTAG_YRESOLUTION"), text.number("spacing", 1)} *
                         *millimetres);
}

}  // namespace

bool TiffStack::isOne(const GdalRaster& first) {
  return first.description().grid.space == Space::pixels &&
         (first.pages().size() > 1 || first.tag("TIFFTAG_IMAGEDESCRIPTION").starts_with(imageJMark));
}

TiffStack::TiffStack(const GdalRaster& first, std::filesystem::path path, bool asIndices)
    : path_(std::move(path)),
      pages_(first.pages()),
      asIndices_(asIndices),
      page_(first.description()),
      description_(page_) {
  if (pages_.empty()) pages_.push_back(std::filesystem::absolute(path_));
  const StackText text(first.tag("TIFFTAG_IMAGEDESCRIPTION"));
  const std::int64_t channels = text.count("channels", 1);
  description_.frames = text.count("frames", 1);
  description_.grid.size[2] =
      text.count("slices", text.number("images", pages_.size()) / channels / description_.frames);
  if (channels * description_.frames * description_.grid.size[2] != std::ssize(pages_)) {
    throw cutShortError(path_, "its " + std::to_string(pages_.size()) + " pages are not the number that it describes");
  }
  description_.channels *= static_cast<int>(std::min<std::int64_t>(channels, 1 << 14));

  const std::optional<Affine> place = placeOf(text, first);
  description_.grid.indexToWorld = place.value_or(Affine{});
  if (description_.grid.size[2] > 1 || description_.grid.indexToWorld != Affine{}) {
    description_.kind = Kind::volume;
    description_.grid.space = Space::patient;
  }
  if (description_.kind == Kind::volume || channels > 1) description_.hasAlpha = false;
}

void TiffStack::read(std::byte* values, const std::stop_token& stop) const {
  const std::int64_t cells = page_.whole().cells();
  const std::size_t pageCell = page_.cellBytes();
  const std::int64_t interleaved = description_.channels / page_.channels;
  parallelFor(std::ssize(pages_), 1, [&](std::int64_t first, std::int64_t last) {
    std::vector<std::byte> apart(interleaved > 1 ? cells * pageCell : 0);
    for (std::int64_t i = first; i < last; ++i) {
      const GdalRaster page(pages_[i], path_, asIndices_);
      const Description& found = page.description();
      if (found.whole() != page_.whole() || found.channels != page_.channels ||
          found.encoding.type != page_.encoding.type) {
        throw fileError(path_, "has pages of different sizes or types, from page " + std::to_string(i + 1) + ".",
                        {"Split it."});
      }
      std::byte* plane = values + i / interleaved * cells * description_.cellBytes();
      page.read(page_.whole(), 1, apart.empty() ? plane : apart.data(), stop);
      for (std::int64_t cell = 0; cell < cells && !apart.empty(); ++cell) {
        std::memcpy(plane + (cell * interleaved + i % interleaved) * pageCell, &apart[cell * pageCell], pageCell);
      }
    }
  });
}

std::string tiffStackText(const Description& description) {
  const Grid& grid = description.grid;
  std::string text = std::string(imageJMark) + "1.11a\n";
  const auto add = [&](const std::string& key, const std::string& value) { text += key + "=" + value + "\n"; };
  add("images", std::to_string(grid.size[2] * description.wavelengths * description.frames));
  add("channels", std::to_string(description.wavelengths));
  add("slices", std::to_string(grid.size[2]));
  add("frames", std::to_string(description.frames));
  add("hyperstack", "true");
  if (grid.space != Space::patient && grid.space != Space::scanner) return text;

  add("unit", "mm");
  add("spacing", toText(grid.spacing().z));
  std::vector<std::string> numbers(12);
  for (int i = 0; i < 12; ++i)
    numbers[i] = toText((i < 9 ? grid.indexToWorld.axes[i / 3] : grid.indexToWorld.origin)[i % 3]);
  add("placement", join(numbers, " "));
  return text;
}

}  // namespace diptych
