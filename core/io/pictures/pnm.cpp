#include <charconv>

#include "core/io/image_reader.h"
#include "core/io/pictures/plain_pictures.h"
#include "core/io/terrain/chosen_band.h"

namespace diptych::detail {
namespace {

/// The numbers of a header, or of a picture in text, between blanks and comments.
class NumberScanner {
 public:
  NumberScanner(std::string_view text, std::filesystem::path path) : rest_(text), path_(std::move(path)) {}

  /// The bits of a picture in text need no blanks between them.
  std::int64_t next(bool oneDigit = false) {
    while (!rest_.empty() && (rest_.front() == '#' || std::isspace(static_cast<unsigned char>(rest_.front()))))
      rest_.remove_prefix(rest_.front() == '#' ? std::min(rest_.find_first_of("\r\n"), rest_.size()) : 1);
    const std::string_view digits = oneDigit ? rest_.substr(0, 1) : rest_;
    std::uint32_t number = 0;
    const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), number);
    if (failure != std::errc()) throw cutShortError(path_, "a number is missing");
    rest_ = {end, rest_.end()};
    return number;
  }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  std::filesystem::path path_;
};

class PnmReader final : public ImageReader {
 public:
  void readRegion(const Region& region, std::byte* values, std::stop_token stop) const override {
    NumberScanner numbers(body_, path());
    const std::int64_t inRow = region.size(xAxis) * description().channels;
    const bool wide = description().encoding.type == ValueType::uint16;
    const unsigned white = wantsIndices(options()) ? 1 : 255;
    for (std::int64_t y = 0; y < region.size(yAxis); ++y) {
      throwIfStopped(stop);
      const auto* row = reinterpret_cast<const std::uint8_t*>(body_.data()) + (isText_ ? 0 : y * rowBytes_);
      for (std::int64_t i = 0; i < inRow; ++i) {
        std::int64_t level = isText_     ? numbers.next(isBitmap_)
                             : isBitmap_ ? row[i / 8] >> (7 - i % 8) & 1
                             : wide      ? row[2 * i] << 8 | row[2 * i + 1]
                                         : row[i];
        if (level > largest_) throw cutShortError(path(), "a value is above the largest that its header allows");
        if (isBitmap_) level = level == 0 ? white : 0;  // A bit that is set is ink.
        if (wide) {
          reinterpret_cast<std::uint16_t*>(values)[y * inRow + i] = level;
        } else {
          values[y * inRow + i] = static_cast<std::byte>(level);
        }
      }
    }
  }

 private:
  Header readHeader() override {
    const File file(path());
    const std::string mark = file.head(2);
    if (mark.size() < 2 || mark[0] != 'P' || mark[1] < '1' || mark[1] > '6')
      throw fileError(path(), "is not a PBM, PGM or PPM file, despite its name.");
    mapped_ = mapFile(file);
    NumberScanner numbers(std::string_view(reinterpret_cast<const char*>(mapped_.get()), file.size()).substr(2),
                          path());
    isText_ = mark[1] <= '3';
    isBitmap_ = mark == "P1" || mark == "P4";
    Header header;
    Description& data = header.description;
    data.grid.size = {numbers.next(), numbers.next(), 1};
    data.channels = mark == "P3" || mark == "P6" ? 3 : 1;
    largest_ = isBitmap_ ? 1 : numbers.next();
    if (largest_ < 1 || largest_ > 65535 || numbers.rest().empty()) throw cutShortError(path());
    data.encoding.type = largest_ > 255 ? ValueType::uint16 : ValueType::uint8;
    if (!isBitmap_ && largest_ != rangeOf(data.encoding.type).high) data.display.range = Interval{0, 1.0 * largest_};
    checkDescription(data, path());

    body_ = numbers.rest().substr(1);
    rowBytes_ = isBitmap_ ? divideUp(data.grid.size[0], 8) : data.grid.size[0] * data.cellBytes();
    const std::int64_t least = isText_ ? data.whole().cells() : rowBytes_ * data.grid.size[1];
    file.requireSize(static_cast<double>(file.size() - std::ssize(body_) + least));
    if (body_.find('P', isText_ ? body_.size() : least) != std::string_view::npos)
      header.warnings.add({path(), "holds several pictures, and only the first is read.", {"Split it with pamsplit."}});
    if (isText_ && !isBitmap_ && body_.back() > ' ')
      header.warnings.add({path(), "has no line end after its last value, which may be cut short."});
    return header;
  }

  std::shared_ptr<const std::byte> mapped_;
  std::string_view body_;
  std::int64_t largest_ = 0, rowBytes_ = 0;
  bool isText_ = false, isBitmap_ = false;
};

}  // namespace

ReaderHandle newPnmReader() { return makeImageIO<PnmReader>(); }

}  // namespace diptych::detail
