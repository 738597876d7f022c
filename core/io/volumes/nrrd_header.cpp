#include "core/io/volumes/nrrd_header.h"

#include <sstream>

#include "core/data/text.h"
#include "core/io/storage/file.h"

namespace diptych {

NrrdHeader::NrrdHeader(std::filesystem::path path) : path_(std::move(path)) {
  const std::string head = File(path_).head(1 << 20);
  if (!head.starts_with("NRRD")) throw fileError(path_, "is not a NRRD file, despite its name.");
  for (const std::string& line : split(head, "\n")) {
    ++lines_;
    if (trimmed(line).empty()) break;
    if (field("datafile").starts_with("LIST")) {
      dataFiles_.push_back(path_.parent_path() / trimmed(line));
    } else if (const std::size_t colon = line.find(": "); colon != std::string::npos) {
      fields_[lowercase(join(split(line.substr(0, colon), " "), ""))] = trimmed(line.substr(colon + 1));
    }
  }
  const std::string data = field("datafile");
  // The library would hand such a name to printf.
  if (data.find('%') != std::string::npos) throw fileError(path_, "names its data files by a pattern. Use LIST.");
  if (data == "-") throw fileError(path_, "names the standard input as its data. Name a file.");
  if (!data.empty() && !data.starts_with("LIST")) dataFiles_.push_back(path_.parent_path() / data);
}

std::string NrrdHeader::field(const std::string& name) const { return fields_.contains(name) ? fields_.at(name) : ""; }

std::vector<std::int64_t> NrrdHeader::sizes() const {
  std::istringstream words(field("sizes"));
  std::vector<std::int64_t> sizes;
  for (int size = 0; words >> size && size > 0;) sizes.push_back(size);
  return sizes;
}

std::int64_t NrrdHeader::framesOutsideSpace() const {
  const bool timeIsLast = field("kinds").ends_with(" time") || field("kinds").ends_with(" domain");
  const bool applies =
      sizes().size() == 4 && timeIsLast && field("spacedirections").ends_with("none") && dataFiles_.size() <= 1;
  return applies ? sizes().back() : 0;
}

std::string NrrdHeader::withFramesAsSlices() const {
  std::string text = "NRRD0004\ndimension: 3\n";
  const auto add = [&](const std::string& name, const std::string& value) {
    if (!value.empty()) text += name + ": " + value + "\n";
  };
  const std::vector<std::int64_t> size = sizes();
  add("sizes", join({std::to_string(size[0]), std::to_string(size[1]), std::to_string(size[2] * size[3])}, " "));
  for (const char* name : {"type", "encoding", "endian", "space", "space dimension", "space origin", "byte skip"}) {
    add(name, field(join(split(name, " "), "")));
  }
  const std::string directions = field("spacedirections");
  add("space directions", trimmed(directions.substr(0, directions.rfind("none"))));
  add("line skip", toText(toNumber(field("lineskip")).value_or(0) + (dataFiles_.empty() ? lines_ : 0)));
  add("data file", std::filesystem::absolute(dataFiles_.empty() ? path_ : dataFiles_.front()));
  return text;
}

}  // namespace diptych
