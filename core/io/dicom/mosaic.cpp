#include "core/io/dicom/mosaic.h"

#include <algorithm>

#include "core/data/text.h"

// GDCM's filter for mosaics guesses a count that is missing, and rejects CSA entries that are not padded to six items.
namespace diptych::detail::dicom {
namespace {

/// Up to three numbers of an entry in Siemens' CSA header; the rest are 0. An entry is a name of 64 bytes and five
/// words, the fourth of which counts its items. An item is four words, the second of which is the length of its text.
Vec3 csaNumbers(std::string_view header, const std::string& name) {
  constexpr std::size_t word = 4, nameBytes = 64;
  Vec3 numbers;
  std::size_t at = header.find(name + '\0');
  if (at == std::string::npos) return numbers;
  const auto wordAt = [&](std::size_t offset) {
    return offset + word <= header.size() ? unsignedIn(header.substr(offset, word), false) : 0;
  };
  const int count = static_cast<int>(std::min<std::uint64_t>(wordAt(at + nameBytes + 3 * word), 3));
  at += nameBytes + 5 * word;
  for (int i = 0; i < count && at + 4 * word <= header.size(); ++i) {
    const std::string_view text = header.substr(at + 4 * word, wordAt(at + word));
    numbers[i] = toNumber(trimmed(text.substr(0, text.find('\0')))).value_or(0);
    at += 4 * word + (text.size() + word - 1) / word * word;
  }
  return numbers;
}

/// Row by row. None if they do not fit.
Planes cut(const Plane& whole, double count, bool square) {
  if (!(count >= 1 && count <= 65535)) return {};
  const std::int64_t across = std::ceil(std::sqrt(count)), down = square ? across : std::ceil(count / across);
  if (whole.width % across != 0 || whole.height % down != 0) return {};
  Planes tiles(static_cast<std::size_t>(count), whole);
  for (std::int64_t i = 0; i < std::ssize(tiles); ++i) {
    Plane& tile = tiles[i];
    tile.width /= across;
    tile.height /= down;
    tile.left = i % across * tile.width;
    tile.top = i / across * tile.height;
  }
  return tiles;
}

Planes siemensTiles(const Plane& whole, const DataSet& top, Image& image) {
  const std::string_view header = top.element(top.privateField("SIEMENS CSA HEADER", {0x00291010})).value;
  const double count = csaNumbers(header, "NumberOfImagesInMosaic").x;
  const Vec3 normal = csaNumbers(header, "SliceNormalVector");
  const auto stated = top.number(top.privateField("SIEMENS MR HEADER", {0x0019100A, "US"}));
  const Place& place = whole.place;
  const double pitch = place.pitch > 0 ? place.pitch : place.thickness;
  Planes tiles = cut(whole, count > 0 ? count : stated.value_or(0), true);
  if (tiles.empty() || pitch == 0) return {};
  if (normal == Vec3{})
    image.doubts.insert("is a mosaic that does not say which way its slices run; they may be in reverse.");
  const Vec3 step = place.normal() * (dot(normal, place.normal()) < 0 ? -pitch : pitch);
  // The stated position is that of an image as large as the mosaic, with the first slice's centre.
  const Vec3 first = place.origin + place.across * ((whole.width - tiles[0].width) / 2.0) +
                     place.down * ((whole.height - tiles[0].height) / 2.0);
  for (std::size_t i = 0; i < tiles.size(); ++i) tiles[i].place.origin = first + step * i;
  return tiles;
}

Planes uihTiles(const Plane& whole, const std::vector<DataSet>& slices) {
  Planes tiles = cut(whole, slices.size(), false);
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const std::vector<double> position = slices[i].numbers(imagePosition);
    if (position.size() != 3) return {};
    tiles[i].place.origin = {position[0], position[1], position[2]};
    tiles[i].place.hasPosition = true;
  }
  return tiles;
}

}  // namespace

Planes tilesOf(const Plane& whole, const DataSet& top, Image& image) {
  const std::vector<std::string> type = top.words(imageType);
  const std::vector<DataSet> uihSlices = top.items(top.privateField("Image Private Header", {0x00651051}));
  const bool isSiemens = std::ranges::count(type, "MOSAIC") > 0;
  if (!isSiemens && uihSlices.empty() && std::ranges::count(type, "VFRAME") == 0) return {whole};
  Planes tiles = uihSlices.empty() ? siemensTiles(whole, top, image) : uihTiles(whole, uihSlices);
  if (!tiles.empty()) return tiles;
  image.doubts.insert("is a mosaic that does not say how its slices lie; it is left as one plane.");
  return {whole};
}

}  // namespace diptych::detail::dicom
