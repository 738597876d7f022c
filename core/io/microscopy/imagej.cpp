#include "core/io/microscopy/imagej.h"

#include <algorithm>
#include <cmath>

#include "core/data/length_unit.h"
#include "core/data/text.h"
#include "core/io/notes.h"
#include "core/io/storage/file.h"

namespace diptych::detail {
namespace {

constexpr std::string_view imageJMark = "ImageJ=";

class Keys {
 public:
  explicit Keys(const std::string& text) {
    for (const std::string& line : split(text, "\n")) {
      if (const std::size_t equals = line.find('='); equals != std::string::npos)
        values_.emplace(line.substr(0, equals), trimmed(line.substr(equals + 1)));
    }
  }

  std::string text(const std::string& key, const std::string& otherwise = "") const {
    return values_.contains(key) ? values_.at(key) : otherwise;
  }
  double number(const std::string& key, double otherwise) const { return toNumber(text(key)).value_or(otherwise); }

 private:
  std::map<std::string, std::string> values_;
};

PlaneOrder orderOf(const Keys& keys, std::int64_t pages) {
  PlaneOrder order{.channels = stackSize(keys.number("channels", 1)), .frames = stackSize(keys.number("frames", 1))};
  order.slices = stackSize(keys.number("slices", keys.number("images", pages) / order.channels / order.frames));
  std::string letters = keys.text("order");
  std::ranges::transform(letters, letters.begin(), [](unsigned char letter) { return std::toupper(letter); });
  if (std::ranges::is_permutation(letters, order.letters)) order.letters = letters;
  return order;
}

void readPlace(const Keys& keys, const TiffTags& tags, PageStack& stack) {
  Description& data = stack.description;
  const std::string unit = keys.text("unit", tags.resolutionUnit == RESUNIT_CENTIMETER ? "cm" : "pixel");
  data.metadata[lengthUnitKey] = unit == "\\u00B5m" ? "micron" : unit;
  if (const std::optional<Affine> own = placementIn(keys.text("placement"))) return place(data, *own);

  const bool inPixels = unit.empty() || unit.starts_with("pixel");
  Vec3 spacing{1 / tags.xResolution, 1 / tags.yResolution, std::abs(keys.number("spacing", 1))};
  const std::array units{unit, keys.text("yunit", unit), keys.text("zunit", unit)};
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<double> millimetres = millimetresPerUnit(units[axis]);
    if (!std::isnormal(spacing[axis]) || (inPixels && axis < 2)) spacing[axis] = 1;
    spacing[axis] *= millimetres.value_or(1);
    if (!millimetres && !inPixels && (axis == 0 || units[axis] != unit)) {
      stack.warnings.add({stack.files.front(), "measures in '" + units[axis] + "', which is taken as mm."});
    }
  }
  if (inPixels && data.dimensions() == 2) return;
  const Vec3 originCell{keys.number("xorigin", 0), keys.number("yorigin", 0), keys.number("zorigin", 0)};
  place(data, Affine::scaling(spacing) * Affine::translation(Vec3{} - originCell));
}

void readTimes(const Keys& keys, PageStack& stack) {
  Description& data = stack.description;
  const std::optional<double> seconds = secondsPerUnit(keys.text("tunit", "sec"));
  data.frameSeconds = evenSeconds(data.frames, 0, keys.number("finterval", 0) * seconds.value_or(1));
  if (!seconds && !data.frameSeconds.empty()) {
    stack.warnings.add(
        {stack.files.front(), "measures time in '" + keys.text("tunit") + "', which is taken as seconds."});
  }
}

/// Of ImageJ's calibration functions, number 0 is a straight line.
void readCalibration(const Keys& keys, PageStack& stack) {
  Description& data = stack.description;
  if (keys.text("cf").empty() || !isInteger(data.encoding.type)) return;
  if (keys.number("cf", 0) != 0) {
    return stack.warnings.add({stack.files.front(),
                               "has a calibration curve, which is not applied: its values are the stored ones.",
                               {"Convert it to 32 bits in ImageJ."}});
  }
  if (keys.text("vunit") != "Gray Value") data.unit = keys.text("vunit");
  if (stack.meaning == PageMeaning::signedByOffset) return;
  data.encoding.offset = keys.number("c0", 0);
  data.encoding.scale = keys.number("c1", 1);
}

}  // namespace

bool isImageJ(const TiffTags& tags) { return tags.description.starts_with(imageJMark); }

PageStack imageJStack(const TiffTags& tags, const std::vector<TiffPage>& pages, const std::filesystem::path& path) {
  const Keys keys(tags.description);
  PlaneOrder order = orderOf(keys, std::ssize(pages));
  PageStack stack{.files = {path}, .planes = planesOf(pages, order.count(), path), .meaning = PageMeaning::numbers};
  if (order.count() != std::ssize(stack.planes)) {
    stack.warnings.add({path, "has " + std::to_string(pages.size()) + " of the " + std::to_string(order.count()) +
                                  " planes that ImageJ described; they are taken as slices."});
    if (pages.size() == 1 && pages.front().plainValuesAt > 0 && order.count() > 1) {
      throw fileError(path,
                      "has room for fewer than the " + std::to_string(order.count()) + " planes that it describes.",
                      {"If it is not cut short, save it again with ImageJ."});
    }
    order = {.slices = std::ssize(pages)};
  }
  const PageForm& form = pages.front().form;
  if (form.bits == 16 && form.format == SAMPLEFORMAT_UINT && keys.number("cf", 1) == 0 &&
      keys.number("c0", 0) == -32768 && keys.number("c1", 0) == 1) {
    stack.meaning = PageMeaning::signedByOffset;
  }
  arrange(stack, order);
  readPlace(keys, tags, stack);
  readTimes(keys, stack);
  readCalibration(keys, stack);
  applyNotes(keys.text("notes"), stack.description);
  return stack;
}

double imageJUnitMillimetres(const Description& description) {
  const auto unit = description.metadata.find(lengthUnitKey);
  return unit == description.metadata.end() ? 1 : millimetresPerUnit(unit->second).value_or(1);
}

std::string imageJText(const Description& description, std::int64_t channelPages) {
  const Grid& grid = description.grid;
  std::string text = std::string(imageJMark) + "1.11a\n";
  const auto add = [&](const std::string& key, const std::string& value) {
    if (!value.empty()) text += key + "=" + value + "\n";
  };
  add("images", std::to_string(grid.size[2] * channelPages * description.frames));
  add("channels", std::to_string(channelPages));
  add("slices", std::to_string(grid.size[2]));
  add("frames", std::to_string(description.frames));
  add("hyperstack", "true");
  if (channelPages > 1) add("mode", "grayscale");
  const std::optional<double> step = evenStep(description.frameSeconds);
  if (step) add("finterval", toText(*step, 12));
  add("notes", notesOf(description, step && description.frameSeconds.front() == 0));
  if (grid.space != Space::patient && grid.space != Space::scanner) return text;
  static const std::map<double, std::string> units{{1e-9, "pm"}, {1e-7, "angstrom"}, {1e-6, "nm"},   {1e-3, "micron"},
                                                   {1, "mm"},    {10, "cm"},         {25.4, "inch"}, {1000, "m"}};
  const double unit = imageJUnitMillimetres(description);
  const bool wasInPixels =
      description.metadata.contains(lengthUnitKey) && description.metadata.at(lengthUnitKey).starts_with("pixel");
  add("unit", wasInPixels && grid.spacing().x == 1 ? "pixel" : units.at(unit));
  add("spacing", toText(grid.spacing().z / unit, 12));
  add("placement", placementText(grid.indexToWorld));
  return text;
}

}  // namespace diptych::detail
