#include "core/io/microscopy/ome_set.h"

#include <algorithm>
#include <set>

#include "core/io/microscopy/ome_fields.h"
#include "core/io/storage/file.h"
#include "core/io/storage/text_file.h"

namespace diptych::detail {
namespace {

namespace fs = std::filesystem;

/// Some writers put a prefix before every name.
void dropPrefixes(pugi::xml_document& document) {
  document.find_node([](pugi::xml_node node) {
    const std::string name = node.name();
    if (const std::size_t colon = name.find(':'); colon != std::string::npos) node.set_name(name.c_str() + colon + 1);
    return false;
  });
}

/// A stopped acquisition lacks its last frames.
void dropUnfinishedFrames(std::vector<PageStack::Plane>& planes, PlaneOrder& order, PageStack& stack) {
  const auto missing = std::ranges::find(planes, 0, [](const PageStack::Plane& plane) { return plane.page.directory; });
  if (missing == planes.end()) return;
  const std::int64_t whole = (missing - planes.begin()) / (order.channels * order.slices);
  const std::string described = " of the " + std::to_string(order.count()) + " planes that its OME-XML describes";
  const auto lacking = std::to_string(
      std::count_if(missing, planes.end(), [](const PageStack::Plane& plane) { return plane.page.directory == 0; }));
  if (whole == 0 || !order.letters.ends_with('T'))
    throw fileError(stack.files.front(), "lacks " + lacking + described + ".", {"Export it again, whole."});
  stack.warnings.add({stack.files.front(), "lacks " + lacking + described + "; its first " + std::to_string(whole) +
                                               " frames are whole, and are read."});
  order.frames = whole;
}

}  // namespace

bool isOme(const TiffTags& tags) {
  const std::string& text = tags.description;
  return text.starts_with('<') && text.find("openmicroscopy.org/") != std::string::npos;
}

OmeSet::OmeSet(const fs::path& path) : path_(path) { parse(readTextFile(path)); }

OmeSet::OmeSet(const fs::path& path, const std::string& xml) : path_(path) { parse(xml); }

void OmeSet::parse(const std::string& xml) {
  const auto load = [&](const std::string& text) {
    if (const pugi::xml_parse_result result = document_.load_string(text.c_str()); !result) {
      throw cutShortError(path_, std::string("its OME-XML: ") + result.description());
    }
    dropPrefixes(document_);
  };
  load(xml);
  if (const fs::path other = document_.child("OME").child("BinaryOnly").attribute("MetadataFile").value();
      !other.empty()) {
    const fs::path holder = path_.parent_path() / other.filename();
    if (std::error_code ignored; !is_regular_file(holder, ignored)) {
      throw fileError(path_, "is described by '" + other.string() + "', which is not beside it.",
                      {"Keep the files of a set together."});
    }
    path_ = holder;
    if (TiffFile::isOne(holder)) {
      TiffFile file(holder);
      file.pages(1);
      load(file.tags().description);
    } else {
      load(readTextFile(holder));
    }
  }
  std::set<std::string> names;
  for (const pugi::xml_node image : document_.child("OME").children("Image")) {
    images_.push_back(image);
    for (const pugi::xml_node data : image.child("Pixels").children("TiffData"))
      names.insert(data.child("UUID").attribute("FileName").value());
  }
  namesOneFile_ = names.size() == 1 && TiffFile::isOne(path_);
  if (images_.empty()) throw fileError(path_, "has OME-XML that describes no image.");
}

std::vector<SeriesChoice> OmeSet::images() const {
  std::vector<SeriesChoice> choices;
  for (const pugi::xml_node image : images_) {
    const auto size = [&](const char* name) { return std::string(image.child("Pixels").attribute(name).value()); };
    const std::string id = image.attribute("ID").value();
    choices.push_back({image.attribute("Name").as_string(id.c_str()) + (", " + size("SizeX")) + " x " + size("SizeY") +
                           (size("SizeZ") == "1" ? "" : " x " + size("SizeZ")),
                       id});
  }
  return choices;
}

/// A file that has been renamed still knows itself by its UUID, or by being the only one.
fs::path OmeSet::fileOf(pugi::xml_node tiffData) const {
  const pugi::xml_node uuid = tiffData.child("UUID");
  const fs::path name = uuid.attribute("FileName").value();
  const std::string own = document_.child("OME").attribute("UUID").value();
  if (name.empty() || namesOneFile_ || (!own.empty() && own == uuid.text().get())) return path_;
  const fs::path file = path_.parent_path() / name.relative_path();
  if (std::error_code ignored; !is_regular_file(file, ignored)) {
    throw fileError(path_, "keeps planes in '" + name.string() + "', which is not beside it.",
                    {"Keep the files of a set together."});
  }
  return file;
}

std::vector<PageStack::Plane> OmeSet::findPlanes(pugi::xml_node pixels, const PlaneOrder& order, int samples,
                                                 PageStack& stack) const {
  std::vector<PageStack::Plane> planes(order.count());
  std::map<fs::path, std::pair<std::size_t, std::vector<TiffPage>>> opened;
  const auto take = [&](pugi::xml_node data) {
    const auto [entry, isNew] = opened.try_emplace(fileOf(data));
    auto& [file, pages] = entry->second;
    if (isNew) {
      file = stack.files.size();
      pages = TiffFile(stack.files.emplace_back(entry->first)).pages();
    }
    const auto number = [&](const char* name) -> std::int64_t {
      return std::min(data.attribute(name).as_uint(), 1U << 21);
    };
    const std::int64_t first = order.numberOf(number("FirstC") / samples, number("FirstZ"), number("FirstT"));
    const std::int64_t page = data.attribute("IFD").as_uint();
    const std::int64_t count =
        data.attribute("PlaneCount")
            .as_llong(data.attribute("NumPlanes").as_llong(data.attribute("IFD") ? 1 : order.count()));
    for (std::int64_t i = 0; i < std::min({count, std::ssize(pages) - page, order.count() - first}); ++i)
      planes[first + i] = {file, pages[page + i]};
  };
  std::ranges::for_each(pixels.children("TiffData"), take);
  if (opened.empty()) take({});
  return planes;
}

PageStack OmeSet::stack(std::size_t image) const {
  const pugi::xml_node pixels = images_.at(image).child("Pixels");
  const auto size = [&](const char* name) { return stackSize(pixels.attribute(name).as_double(1)); };
  const int samples = std::max(pixels.child("Channel").attribute("SamplesPerPixel").as_int(), 1);
  const std::string axes = pixels.attribute("DimensionOrder").as_string("XYCZT");
  PlaneOrder order{std::max<std::int64_t>(size("SizeC") / samples, 1), size("SizeZ"), size("SizeT"),
                   axes.substr(std::min<std::size_t>(axes.size(), 2))};
  constexpr std::int64_t mostPlanes = 1 << 22;
  if (order.count() < 1 || order.count() > mostPlanes ||
      !std::ranges::is_permutation(order.letters, std::string("CZT"))) {
    throw fileError(path_, "has OME-XML whose sizes or order of axes cannot be used.");
  }

  PageStack stack{.files = {path_}, .meaning = PageMeaning::numbers};
  stack.planes = findPlanes(pixels, order, samples, stack);
  // Without SamplesPerPixel, the page alone tells that the channels share it.
  if (order.channels > 1 && stack.planes.front().page.form.samples == size("SizeC")) {
    order.channels = 1;
    stack.planes = findPlanes(pixels, order, static_cast<int>(size("SizeC")), stack);
  }
  dropUnfinishedFrames(stack.planes, order, stack);
  arrange(stack, order);
  readOmeFields(images_[image], stack);
  return stack;
}

}  // namespace diptych::detail
