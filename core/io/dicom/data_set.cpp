#include "core/io/dicom/data_set.h"

#include <gdcmUIDs.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/data/text.h"
#include "core/io/storage/gzip.h"
#include "core/io/storage/scratch.h"

namespace diptych::detail::dicom {
namespace {

/// 0 for numbers that are written as text.
std::size_t widthOf(std::string_view type) {
  if (type == "US" || type == "SS") return 2;
  if (type == "UL" || type == "SL" || type == "FL") return 4;
  return type == "FD" ? 8 : 0;
}

double numberFrom(std::uint64_t bits, std::string_view type) {
  if (type == "FD") return std::bit_cast<double>(bits);
  if (type == "FL") return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (type == "SL") return static_cast<std::int32_t>(bits);
  return type == "SS" ? static_cast<std::int16_t>(bits) : static_cast<double>(bits);
}

}  // namespace

DataSet::DataSet(std::vector<Element> elements, Coding coding, const std::filesystem::path& path)
    : elements_(std::make_shared<std::vector<Element>>(std::move(elements))), coding_(coding), path_(&path) {}

Element DataSet::element(Field field) const {
  if (!elements_) return {};
  const auto found = std::ranges::find(*elements_, field.tag, &Element::tag);
  return found == elements_->end() ? Element{} : *found;
}

std::string DataSet::text(Field field) const {
  const std::string_view value = element(field).value;
  return trimmed(value.substr(0, value.find('\0')));
}

std::vector<std::string> DataSet::words(Field field) const {
  const std::string all = text(field);
  if (all.empty()) return {};
  std::vector<std::string> parts = split(all, "\\");
  for (std::string& part : parts) part = trimmed(part);
  return parts;
}

std::vector<double> DataSet::numbers(Field field) const {
  const Element found = element(field);
  if (found.value.empty()) return {};
  const std::string_view type = found.type.empty() || found.type == "UN" ? field.type : found.type;
  std::vector<double> values;
  if (const std::size_t width = widthOf(type)) {
    for (std::size_t at = 0; at + width <= found.value.size(); at += width)
      values.push_back(numberFrom(unsignedIn(found.value.substr(at, width), coding_.bigEndian), type));
  } else {
    for (const std::string& word : words(field))
      values.push_back(toNumber(word.substr(word.starts_with('+') ? 1 : 0)).value_or(NAN));
  }
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) values.clear();
  return values;
}

std::optional<double> DataSet::number(Field field) const {
  const std::vector<double> values = numbers(field);
  return values.empty() ? std::nullopt : std::optional(values.front());
}

std::vector<DataSet> DataSet::items(Field sequence) const {
  const Element found = element(sequence);
  if (found.value.empty()) return {};
  const Coding coding = found.type == "UN" ? Coding{} : coding_;
  std::vector<DataSet> all;
  for (const Element& item : elementsIn(found.value, coding, *path_))
    all.emplace_back(elementsIn(item.value, coding, *path_), coding, *path_);
  return all;
}

DataSet DataSet::item(Field sequence) const {
  const std::vector<DataSet> all = items(sequence);
  return all.empty() ? DataSet{} : all.front();
}

Field DataSet::privateField(std::string_view creator, Field field) const {
  if (!elements_) return {};
  const std::uint32_t group = field.tag & 0xFFFF0000;
  for (const Element& other : *elements_) {
    if ((other.tag & 0xFFFFFF00) == group && other.value.starts_with(creator))
      return {group | (other.tag & 0xFF) << 8 | (field.tag & 0xFF), field.type};
  }
  return {.tag = 0xFFFFFFFF};
}

FileBody::FileBody(std::filesystem::path path) : path_(std::move(path)) {
  const File file(path_);
  if (file.size() == 0) return;
  mapped_ = mapFile(file);
  bytes_ = {reinterpret_cast<const char*>(mapped_.get()), static_cast<std::size_t>(file.size())};
  preface_ = {takeFileElements(bytes_, path_), {}, path_};
  if (preface_.text(transferSyntax) == "1.2.840.10008.1.2.1.99") bytes_ = inflated_ = inflateBare(bytes_, path_);
}

DataSet FileBody::parse() const {
  const std::string syntax = preface_.text(transferSyntax);
  // With no syntax, the low number of the first group shows the byte order.
  const bool lowByteLast = bytes_.size() > 1 && bytes_[0] == '\0' && bytes_[1] != '\0';
  const Coding coding{syntax.empty() ? lowByteLast : syntax == "1.2.840.10008.1.2.2", startsWithType(bytes_)};
  return {elementsIn(bytes_, coding, path_), coding, path_};
}

DataSet FrameFields::holderOf(Field group, Field field) const {
  for (const DataSet* groups : {&own, &shared}) {
    if (DataSet found = groups->item(group); found.has(field)) return found;
  }
  return top;
}

std::string nameOfUid(const std::string& uid) {
  gdcm::UIDs known;
  return known.SetFromUID(uid.c_str()) && known.GetName() ? known.GetName() : uid;
}

}  // namespace diptych::detail::dicom
