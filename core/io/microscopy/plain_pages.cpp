#include "core/io/microscopy/plain_pages.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "core/data/text.h"

namespace diptych::detail {
namespace {

constexpr std::uint32_t metaMorphPlanesTag = 33629;

/// The axes in front of a page's own, as tifffile notes an array's shape; the slowest first.
struct LeadingAxes {
  std::vector<std::int64_t> sizes;
  std::string letters;
};

LeadingAxes leadingAxes(const TiffTags& tags, const PageForm& form) {
  if (!tags.description.starts_with("{")) return {};
  const auto json = nlohmann::json::parse(tags.description, nullptr, false);
  if (!json.contains("shape") || !json["shape"].is_array() || json["shape"].size() > 8) return {};
  LeadingAxes axes;
  for (const auto& size : json["shape"]) axes.sizes.push_back(size.is_number() ? stackSize(size.get<double>()) : 0);
  if (json.contains("axes") && json["axes"].is_string()) axes.letters = json["axes"];
  double inPage = 1;
  for (; !axes.sizes.empty() && inPage < 1.0 * form.width * form.height * form.samples; axes.sizes.pop_back())
    inPage *= axes.sizes.back();
  axes.letters.resize(axes.sizes.size(), '?');
  for (std::size_t i = axes.sizes.size(); i-- > 0;) {
    if (axes.sizes[i] != 1) continue;
    axes.sizes.erase(axes.sizes.begin() + i);
    axes.letters.erase(i, 1);
  }
  return inPage == 1.0 * form.width * form.height * form.samples && axes.sizes.size() <= 3 ? axes : LeadingAxes{};
}

PlaneOrder orderOf(LeadingAxes axes, std::int64_t planes, const std::filesystem::path& path, Warnings& warnings) {
  const auto isKnownOnce = [&](char letter) {
    return std::string_view("CZT").find(letter) != std::string::npos && std::ranges::count(axes.letters, letter) == 1;
  };
  const bool named = std::ranges::all_of(axes.letters, isKnownOnce);
  if (!named) axes.letters = std::array{"", "Z", "TZ", "TZC"}[axes.sizes.size()];
  PlaneOrder order{.letters = {axes.letters.rbegin(), axes.letters.rend()}};
  for (std::size_t i = 0; i < axes.sizes.size(); ++i) {
    (axes.letters[i] == 'C' ? order.channels : axes.letters[i] == 'Z' ? order.slices : order.frames) = axes.sizes[i];
  }
  if (order.count() != planes) return {.slices = planes};
  if (!named && axes.sizes.size() > 1) {
    warnings.add({path,
                  std::string("does not name its axes; they are taken as frames") +
                      (axes.sizes.size() == 2 ? " and slices." : ", slices and channels."),
                  {"Save it as OME-TIFF, or with axes in its metadata."}});
  }
  return order;
}

/// The resolution of one picture is for printing it, but that of a stack is its spacing.
void readResolution(const TiffTags& tags, PageStack& stack) {
  const double unit = tags.resolutionUnit == RESUNIT_CENTIMETER ? 10 : 25.4;
  const Vec3 spacing{unit / tags.xResolution, unit / tags.yResolution, unit / tags.xResolution};
  const bool isDefault = tags.xResolution == 1 || (unit != 10 && (tags.xResolution == 72 || tags.xResolution == 96)) ||
                         length(spacing - Vec3{1, 1, 1}) < 1e-5;
  if (stack.description.dimensions() == 2 || tags.resolutionUnit == RESUNIT_NONE || isDefault ||
      !std::isnormal(spacing.x * spacing.y))
    return;
  place(stack.description, Affine::scaling(spacing));
  stack.warnings.add({stack.files.front(), "does not say how far apart its pages are; they are taken as " +
                                               toText(spacing.z, 5) + " mm apart, as its columns are."});
}

void warnOfMakersHeader(const TiffTags& tags, PageStack& stack) {
  static const std::map<std::uint32_t, std::string> makers{
      {metaMorphPlanesTag, "MetaMorph's"}, {34361, "FluoView's"}, {34412, "Zeiss's"}, {65420, "Hamamatsu's"}};
  for (const auto& [tag, maker] : makers) {
    if (!tags.otherCounts.contains(tag)) continue;
    stack.warnings.add({stack.files.front(),
                        "keeps its axes and spacing in " + maker +
                            " own header, which is not read; its planes are taken as slices of unit cells.",
                        {"Convert it to OME-TIFF: bfconvert IN OUT.ome.tif."}});
  }
}

}  // namespace

std::vector<std::vector<TiffPage>> groupPages(const std::vector<TiffPage>& pages) {
  std::map<PageForm, std::size_t> places;
  std::vector<std::vector<TiffPage>> groups;
  for (const TiffPage& page : pages) {
    if (page.isPreview || page.isMask) continue;
    const auto [place, isNew] = places.emplace(page.form, groups.size());
    if (isNew) groups.emplace_back();
    groups[place->second].push_back(page);
  }
  if (groups.empty()) groups.push_back({pages.front()});
  return groups;
}

std::int64_t planesPromised(const TiffTags& tags, const PageForm& form) {
  if (tags.otherCounts.contains(metaMorphPlanesTag)) return tags.otherCounts.at(metaMorphPlanesTag);
  std::int64_t planes = 1;
  for (const std::int64_t size : leadingAxes(tags, form).sizes) planes *= size;
  return planes;
}

PageStack plainStack(const TiffTags& tags, const std::vector<TiffPage>& pages, PageMeaning meaning,
                     const std::filesystem::path& path) {
  const std::int64_t promised = planesPromised(tags, pages.front().form);
  PageStack stack{.files = {path}, .planes = planesOf(pages, promised, path), .meaning = meaning};
  if (promised > std::ssize(stack.planes)) {
    stack.warnings.add({path, "describes " + std::to_string(promised) + " planes, of which " +
                                  std::to_string(stack.planes.size()) + " can be read."});
  }
  arrange(stack, orderOf(leadingAxes(tags, pages.front().form), std::ssize(stack.planes), path, stack.warnings));
  readResolution(tags, stack);
  warnOfMakersHeader(tags, stack);
  return stack;
}

}  // namespace diptych::detail
