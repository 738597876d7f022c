#include "core/io/volumes/nifti_notes.h"

#include <pugixml.hpp>

#include <cmath>
#include <sstream>

#include "core/io/notes.h"

namespace diptych::detail::nifti {
namespace {

constexpr std::int32_t commentCode = 6, caretCode = 30;
constexpr std::array colourNames{"Red", "Green", "Blue"};

/// As Connectome Workbench and TotalSegmentator write it.
std::map<std::int64_t, LabelName> labelsIn(const std::string& xml) {
  pugi::xml_document document;
  document.load_string(xml.c_str());
  std::map<std::int64_t, LabelName> names;
  for (const pugi::xml_node entry :
       document.first_element_by_path("CaretExtension/VolumeInformation/LabelTable").children("Label")) {
    LabelName& label = names[entry.attribute("Key").as_llong()] = {entry.text().get()};
    if (!entry.attribute("Red")) continue;
    auto& colour = label.colour.emplace();
    for (int i = 0; i < 3; ++i)
      colour[i] = std::lround(255 * std::clamp(entry.attribute(colourNames[i]).as_double(), 0.0, 1.0));
  }
  return names;
}

std::string xmlOf(const std::map<std::int64_t, LabelName>& names) {
  pugi::xml_document document;
  pugi::xml_node volume = document.append_child("CaretExtension").append_child("VolumeInformation");
  volume.append_attribute("Index") = 0;
  pugi::xml_node table = volume.append_child("LabelTable");
  for (const auto& [value, label] : names) {
    pugi::xml_node entry = table.append_child("Label");
    entry.append_attribute("Key") = value;
    for (int i = 0; i < 3 && label.colour; ++i) entry.append_attribute(colourNames[i]) = (*label.colour)[i] / 255.0;
    if (label.colour) entry.append_attribute("Alpha") = 1;
    entry.append_child(pugi::node_cdata).set_value(label.name.c_str());
  }
  volume.append_child("VolumeType").text() = "Label";
  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  return text.str();
}

void appendExtension(Fields& fields, std::int32_t code, std::string text) {
  // An extension's length, with its two numbers, is a multiple of 16.
  text.resize((text.size() + 8 + 15) / 16 * 16 - 8);
  const std::array<std::int32_t, 2> start{static_cast<std::int32_t>(text.size() + 8), code};
  fields.bytes[fields.length()] = 1;
  fields.bytes.append(reinterpret_cast<const char*>(start.data()), sizeof start).append(text);
}

std::string textAt(const Fields& fields, std::size_t offset, std::size_t count) {
  const std::string bytes = fields.bytes.substr(offset, count);
  return bytes.substr(0, bytes.find('\0'));
}

}  // namespace

void readNotes(const Fields& fields, std::size_t end, Description& description) {
  applyNotes(textAt(fields, fields.offsetOf(descrip), descripBytes), description);
  end = std::min(end, fields.bytes.size());
  std::size_t at = fields.length() + 4;
  if (fields.analyze || at > end || fields.bytes[fields.length()] == 0) return;
  while (at + 8 <= end) {
    const Place lengthAt{static_cast<int>(at), i32};
    const double length = fields.get({lengthAt, lengthAt});
    if (length < 8 || at + length > end) return;
    const std::string text = textAt(fields, at + 8, length - 8);
    applyNotes(text, description);
    nameLabels(labelsIn(text), description);
    at += length;
  }
}

void writeNotes(Fields& fields, const Description& description) {
  if (!description.labelNames.empty()) appendExtension(fields, caretCode, xmlOf(description.labelNames));
  Description rest = description;
  rest.labelNames.clear();
  if (evenStep(rest.frameSeconds)) rest.frameSeconds.clear();
  // Some programs take the values to follow the header at once, so an extension is the last resort.
  const std::string notes = notesOf(rest);
  if (notes.size() >= descripBytes) return appendExtension(fields, commentCode, notes);
  fields.bytes.replace(fields.offsetOf(descrip), notes.size(), notes);
}

}  // namespace diptych::detail::nifti
