#include "core/io/volumes/nrrd_header.h"

#include <algorithm>
#include <span>
#include <sstream>

#include "core/data/geometry.h"
#include "core/data/length_unit.h"
#include "core/data/text.h"
#include "core/io/storage/file.h"
#include "core/io/storage/scratch.h"
#include "core/io/storage/text_file.h"

namespace diptych {
namespace {

/// The library copies a field or a number that it cannot parse into a buffer of about a thousand bytes.
constexpr std::size_t longestField = 800;

bool isFreeText(std::string_view line) {
  return line.starts_with('#') || line.starts_with("content: ") || line.find(":=") < line.find(": ");
}

std::vector<double> numbersIn(std::string vectors) {
  std::ranges::replace_if(vectors, [](char letter) { return letter == '(' || letter == ')' || letter == ','; }, ' ');
  std::vector<double> numbers;
  for (const std::string& word : split(vectors, " ")) {
    if (const std::optional<double> number = toNumber(word)) numbers.push_back(*number);
  }
  return numbers;
}

void requireShortWords(const File& file, std::int64_t start) {
  if (file.size() <= start) return;
  const auto mapped = mapFile(file);
  std::size_t length = 0;
  for (const std::byte letter : std::span(mapped.get() + start, mapped.get() + file.size())) {
    length = std::string_view(" \t\r\n").find(static_cast<char>(letter)) == std::string::npos ? length + 1 : 0;
    if (length > longestField) throw cutShortError(file.path(), "its values are not numbers in text");
  }
}

}  // namespace

NrrdHeader::NrrdHeader(std::filesystem::path path) : path_(std::move(path)) {
  const File file(path_);
  const std::string head = file.head(1 << 20);
  if (!head.starts_with("NRRD")) throw fileError(path_, "is not a NRRD file, despite its name.");
  for (const std::string_view line : linesOf(head)) {
    ++lines_;
    bytes_ = line.end() - head.data();
    if (line.empty()) break;
    if (line.size() > longestField && !isFreeText(line)) {
      throw fileError(path_, "has more than 800 characters in line " + std::to_string(lines_) + " of its header.");
    }
    if (field("datafile").starts_with("LIST")) {
      dataFiles_.push_back(path_.parent_path() / trimmed(line));
    } else if (const std::size_t colon = line.find(": "); colon != std::string::npos) {
      fields_[lowercase(join(split(line.substr(0, colon), " "), ""))] = trimmed(line.substr(colon + 1));
    }
  }
  if (bytes_ + 2 >= std::ssize(head) && file.size() > std::ssize(head)) {
    throw fileError(path_, "has a header of more than 1 MB.");
  }
  bytes_ += head.substr(bytes_, 2) == "\r\n" ? 2 : 1;
  const std::string data = field("datafile");
  // The library would hand such a name to printf.
  if (data.find('%') != std::string::npos) throw fileError(path_, "names its data files by a pattern.", {"Use LIST."});
  if (data == "-") throw fileError(path_, "names the standard input as its data.", {"Name a file."});
  if (!data.empty() && !data.starts_with("LIST")) dataFiles_.push_back(path_.parent_path() / data);

  const std::string encoding = lowercase(field("encoding"));
  if (encoding != "ascii" && encoding != "text" && encoding != "txt") return;
  if (dataFiles_.empty()) requireShortWords(file, bytes_);
  for (const std::filesystem::path& values : dataFiles_) requireShortWords(File(values), 0);
}

std::string NrrdHeader::field(const std::string& name) const { return fields_.contains(name) ? fields_.at(name) : ""; }

std::vector<std::int64_t> NrrdHeader::sizes() const {
  std::istringstream words(field("sizes"));
  std::vector<std::int64_t> sizes;
  for (int size = 0; words >> size && size > 0;) sizes.push_back(size);
  return sizes;
}

int NrrdHeader::axesWithoutSpacing() const {
  std::istringstream words(lowercase(field("spacings") + " " + field("spacedirections")));
  int count = 0;
  for (const std::int64_t size : sizes()) {
    std::string word;
    count += words >> word && size > 1 && word.find("nan") != std::string::npos;
  }
  return count;
}

std::string NrrdHeader::lengthUnit() const {
  const std::vector<std::string> inSpace = split(field("spaceunits"), "\"");
  if (inSpace.size() > 2) return inSpace[1];
  // The units of the axes include those of time and of channels.
  const std::vector<std::string> ofAxes = split(field("units"), "\"");
  const auto length =
      std::ranges::find_if(ofAxes, [](const std::string& unit) { return millimetresPerUnit(unit).has_value(); });
  return length == ofAxes.end() ? "" : *length;
}

std::int64_t NrrdHeader::framesOutsideSpace() const {
  const bool timeIsLast = field("kinds").ends_with(" time") || field("kinds").ends_with(" domain");
  const bool applies =
      sizes().size() == 4 && timeIsLast && field("spacedirections").ends_with("none") && dataFiles_.size() <= 1;
  return applies ? sizes().back() : 0;
}

std::string NrrdHeader::withFramesAsSlices() const {
  const std::vector<std::int64_t> size = sizes();
  const std::string directions = field("spacedirections");
  return detached(join({std::to_string(size[0]), std::to_string(size[1]), std::to_string(size[2] * size[3])}, " "),
                  trimmed(directions.substr(0, directions.rfind("none"))));
}

bool NrrdHeader::isPlaneInSpace() const {
  return sizes().size() == 2 && numbersIn(field("spacedirections")).size() == 6 && dataFiles_.size() <= 1;
}

std::string NrrdHeader::withPlaneAsSlice() const {
  const std::vector<double> numbers = numbersIn(field("spacedirections"));
  const Vec3 normal = normalised(cross({numbers[0], numbers[1], numbers[2]}, {numbers[3], numbers[4], numbers[5]}));
  return detached(field("sizes") + " 1", field("spacedirections") + " (" +
                                             join({toText(normal.x), toText(normal.y), toText(normal.z)}, ",") + ")");
}

std::string NrrdHeader::detached(const std::string& sizes, const std::string& directions) const {
  std::string text = "NRRD0004\ndimension: 3\n";
  const auto add = [&](const std::string& name, const std::string& value) {
    if (!value.empty()) text += name + ": " + value + "\n";
  };
  add("sizes", sizes);
  for (const char* name : {"type", "encoding", "endian", "space", "space dimension", "space origin", "byte skip"}) {
    add(name, field(join(split(name, " "), "")));
  }
  add("space directions", directions);
  add("line skip", toText(toNumber(field("lineskip")).value_or(0) + (dataFiles_.empty() ? lines_ : 0)));
  add("data file", std::filesystem::absolute(dataFiles_.empty() ? path_ : dataFiles_.front()));
  return text;
}

}  // namespace diptych
