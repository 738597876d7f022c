#include <map>

#include "core/data/text.h"
#include "core/io/image_reader.h"
#include "core/io/overrides.h"
#include "core/io/storage/text_encoding.h"
#include "core/io/storage/text_file.h"
#include "core/io/storage/typed_numbers.h"
#include "core/io/terrain/gdal_raster.h"
#include "core/io/terrain/raster_reader.h"
#include "core/io/terrain/side_cars.h"

// GDAL's own reader refuses a byte-order mark or a title, takes a word for 0, and ignores surplus values.
namespace diptych {
namespace fs = std::filesystem;
namespace {

/// The words of a text, between blanks, semicolons, quotes and perhaps commas.
class WordScanner {
 public:
  WordScanner(std::string_view text, bool commasSeparate) : rest_(text), commasSeparate_(commasSeparate) {}

  /// Empty at the end.
  std::string_view next() {
    const auto separates = [&](unsigned char letter) {
      return letter <= ' ' || letter == ';' || letter == '"' || (letter == ',' && commasSeparate_);
    };
    const auto first = std::ranges::find_if_not(rest_, separates);
    const auto last = std::find_if(first, rest_.end(), separates);
    rest_ = {last, rest_.end()};
    return {first, last};
  }

 private:
  std::string_view rest_;
  bool commasSeparate_;
};

bool isKey(const std::string& name) {
  constexpr std::array keys{"ncols",     "nrows",    "xllcorner", "xllcenter", "yllcorner",
                            "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};
  return std::ranges::count(keys, name) > 0;
}

class AsciiGridReader final : public ImageReader {
 public:
  explicit AsciiGridReader(detail::RasterFile file = {}) : file_(std::move(file)) {}

  void readRegion(const Region& region, std::byte* values, std::stop_token stop) const override {
    WordScanner words(body_, commasSeparate_);
    const std::int64_t width = region.size(xAxis);
    const bool whole = isInteger(description().encoding.type);
    constexpr int aboveAnyMountainInFeet = 30;
    CommaEvidence commas(aboveAnyMountainInFeet);
    for (std::int64_t cell = 0; cell < region.cells(); ++cell) {
      if (cell % width == 0) throwIfStopped(stop);
      const std::string_view word = words.next();
      if (word.empty())
        throw cutShortError(path(),
                            "it has " + std::to_string(cell) + " of its " + std::to_string(region.cells()) + " values");
      const std::optional<double> number = typedNumber(word);
      if (!number || (whole && std::abs(*number) > std::numeric_limits<std::int32_t>::max())) {
        throw fileError(path(),
                        "has '" + std::string(word.substr(0, 40)) + "' in row " + std::to_string(cell / width + 1) +
                            ", column " + std::to_string(cell % width + 1) + ".",
                        {"Put a height or NODATA_value there."});
      }
      commas.see(word);
      if (whole) {
        reinterpret_cast<std::int32_t*>(values)[cell] = static_cast<std::int32_t>(*number);
      } else {
        reinterpret_cast<float*>(values)[cell] =
            static_cast<float>(storedNodata(*number, ValueType::float32).value_or(NAN));
      }
    }
    if (!words.next().empty()) throw fileError(path(), "has more values than ncols x nrows.", {"Mend its header."});
    // Semicolons are what spreadsheets with decimal commas separate by.
    if (body_.find(';') == std::string_view::npos) commas.requireDecimal(path());
  }

 private:
  /// Leaves `body_` at the first line that starts with a number.
  std::map<std::string, double> readKeys() {
    std::map<std::string, double> keys;
    while (!body_.empty()) {
      const std::size_t end = std::min(body_.find_first_of("\r\n"), body_.size() - 1) + 1;
      const std::string_view line = body_.substr(0, end);
      const std::string_view first = WordScanner(line, true).next();
      if (!keys.empty() && typedNumber(first)) break;
      body_.remove_prefix(end);
      if (first.empty()) continue;
      const std::string typed = lowercase(std::string(first));
      const std::string name =
          typed.starts_with("nodata") ? "nodata_value" : typed.substr(0, typed.find_first_of("=:"));
      if (!isKey(name)) continue;
      std::string rest(line.substr(first.begin() - line.begin() + std::min(typed.find_first_of("=:"), typed.size())));
      std::ranges::replace_if(rest, [](char letter) { return letter == '=' || letter == ':'; }, ' ');
      WordScanner words(rest, rest.starts_with(','));
      const std::optional<double> value = typedNumber(words.next());
      if (!value || typedNumber(words.next())) {
        throw fileError(path(), "needs one number in '" + trimmed(line).substr(0, 60) + "'.", {"Mend its header."});
      }
      keys[name] = *value;
    }
    return keys;
  }

  Grid gridOf(const std::map<std::string, double>& keys) const {
    const auto either = [&](const std::string& name, const std::string& other) {
      if (!keys.contains(name) && !keys.contains(other)) throw fileError(path(), "has no " + name + " in its header.");
      return keys.at(keys.contains(name) ? name : other);
    };
    const auto count = [&](const std::string& name) {
      const double cells = either(name, name);
      return cells >= 1 && cells < 1e12 ? static_cast<std::int64_t>(cells) : 0;
    };
    Grid grid{.size = {count("ncols"), count("nrows"), 1}, .space = Space::ground};
    const Vec3 cell{either("cellsize", "dx"), either("cellsize", "dy"), 1};
    if (cell.x < 0 || cell.y < 0) throw fileError(path(), "has a negative cellsize.", {"Mend its header."});
    const double west = either("xllcorner", "xllcenter") - (keys.contains("xllcorner") ? 0 : cell.x / 2);
    const double south = either("yllcorner", "yllcenter") - (keys.contains("yllcorner") ? 0 : cell.y / 2);
    grid.indexToWorld = affineOf({west, cell.x, 0, south + grid.size[1] * cell.y, 0, -cell.y});
    return grid;
  }

  Header readHeader() override {
    if (!file_.isPacked()) file_ = {fs::absolute(path()), path(), path()};
    body_ = unpacked_.emplace(file_, options().memoryBytes).bytes();
    if (detail::takeEncodingMark(body_) != "UTF-8") {
      if (file_.isPacked()) throw fileError(path(), "is UTF-16, which is not read within an archive.", {"Unpack it."});
      body_ = converted_ = readTextFile(path());
    }
    const std::map<std::string, double> keys = readKeys();
    Header header{.description = {.kind = Kind::elevation, .grid = gridOf(keys)}};
    Description& data = header.description;
    checkDescription(data, path());
    if (data.whole().cells() > std::ssize(body_))
      throw cutShortError(path(), "it is too small for its " + std::to_string(data.whole().cells()) + " values");
    data.grid.crs = detail::crsBeside(file_, header);

    // A comma is a decimal one unless it is needed to make up the first row.
    std::int64_t inFirstRow = 0;
    const std::string_view firstRow = body_.substr(0, body_.find_first_of("\r\n"));
    for (WordScanner words(firstRow, false); !words.next().empty();) ++inFirstRow;
    commasSeparate_ = firstRow.find(", ") != std::string_view::npos || (inFirstRow == 1 && data.grid.size[0] > 1);

    const auto nodata = keys.find("nodata_value");
    const bool whole = (nodata == keys.end() || storedNodata(nodata->second, ValueType::int32)) &&
                       std::ranges::none_of(body_, [&](char letter) {
                         return letter == '.' || letter > ';' || (letter == ',' && !commasSeparate_);
                       });
    data.encoding.type = whole ? ValueType::int32 : ValueType::float32;
    if (const auto stored = nodata == keys.end() ? std::nullopt : storedNodata(nodata->second, data.encoding.type)) {
      data.encoding.hasNodata = true;
      data.encoding.nodata = *stored;
    }
    if (!body_.empty() && body_.back() > ' ' && body_.back() != '"') {
      header.warnings.add({path(), "has no line end after its last value, which may be cut short."});
    }
    addWhatGdalNoted(header);
    return header;
  }

  /// What the format has no place for, GDAL keeps in a file beside it.
  void addWhatGdalNoted(Header& header) const {
    const fs::path notes = path().string() + ".aux.xml";
    if (file_.isPacked() || !fs::exists(notes)) return;
    header.otherFiles.push_back(notes);
    const Description noted = GdalRaster(fs::absolute(path()), path(), true).description();
    Description& data = header.description;
    data.unit = noted.unit;
    data.metresPerValue = noted.metresPerValue;
    data.encoding.scale = noted.encoding.scale;
    data.encoding.offset = noted.encoding.offset;
    if (!noted.grid.crs.wkt.empty()) data.grid.crs = noted.grid.crs;
  }

  detail::RasterFile file_;
  std::optional<detail::Unpacked> unpacked_;
  std::string converted_;
  std::string_view body_;
  bool commasSeparate_ = false;
};

}  // namespace

ReaderHandle newAsciiGridReader() { return makeImageIO<AsciiGridReader>(); }
ReaderHandle detail::newAsciiGridReader(RasterFile file) { return makeImageIO<AsciiGridReader>(std::move(file)); }

}  // namespace diptych
