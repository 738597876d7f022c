#include "core/io/microscopy/ome_fields.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/data/length_unit.h"
#include "core/data/text.h"
#include "core/io/notes.h"

namespace diptych::detail {
namespace {

constexpr const char* micron = "\u00B5m";
/// Of an annotation that holds a line with the placement, and one of notes.
constexpr const char* ownNamespace = "diptych/notes";

std::string physicalSize(int axis) { return std::string("PhysicalSize") + "XYZ"[axis]; }

void readSpacing(pugi::xml_node pixels, PageStack& stack) {
  Description& data = stack.description;
  data.metadata[lengthUnitKey] = "pixel";
  Vec3 spacing;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string unit = pixels.attribute((physicalSize(axis) + "Unit").c_str()).as_string(micron);
    const std::optional<double> millimetres = millimetresPerUnit(unit == "in" ? "inch" : unit);
    spacing[axis] = std::abs(pixels.attribute(physicalSize(axis).c_str()).as_double()) * millimetres.value_or(1);
    if (!millimetres && unit != "pixel")
      stack.warnings.add({stack.files.front(), "measures in '" + unit + "', which is taken as mm."});
    if (axis == 0 && millimetres && spacing.x > 0) data.metadata[lengthUnitKey] = unit;
  }
  if (!std::isnormal(spacing.x)) return;
  if (!std::isnormal(spacing.z) && data.dimensions() == 3) {
    stack.warnings.add({stack.files.front(), "does not say how far apart its slices are; they are taken as " +
                                                 toText(spacing.x * 1000, 5) + " \u00B5m apart, as its columns are."});
  }
  for (const int axis : {1, 2}) spacing[axis] = std::isnormal(spacing[axis]) ? spacing[axis] : spacing.x;
  place(data, Affine::scaling(spacing));
}

void readTimes(pugi::xml_node pixels, Description& data) {
  const auto secondsIn = [](pugi::xml_node node, const std::string& name) {
    return node.attribute(name.c_str()).as_double(NAN) *
           secondsPerUnit(node.attribute((name + "Unit").c_str()).as_string("s")).value_or(NAN);
  };
  data.frameSeconds = evenSeconds(data.frames, 0, secondsIn(pixels, "TimeIncrement"));
  std::vector<double> taken(data.frames, NAN);
  for (const pugi::xml_node plane : pixels.children("Plane")) {
    const std::size_t frame = plane.attribute("TheT").as_uint();
    if (frame < taken.size()) taken[frame] = std::fmin(taken[frame], secondsIn(plane, "DeltaT"));
  }
  const auto doesNotRise = [](double earlier, double later) { return !(later > earlier); };
  if (data.frames > 1 && std::ranges::adjacent_find(taken, doesNotRise) == taken.end()) data.frameSeconds = taken;
}

void readChannelNames(pugi::xml_node pixels, Description& data) {
  std::vector<std::string> names;
  for (const pugi::xml_node channel : pixels.children("Channel")) names.emplace_back(channel.attribute("Name").value());
  if (std::ssize(names) == data.channels && std::ranges::count(names, "") < data.channels) data.channelNames = names;
}

void readAnnotations(pugi::xml_node image, PageStack& stack) {
  Description& data = stack.description;
  for (const pugi::xml_node annotation : image.parent().child("StructuredAnnotations")) {
    if (!image.find_child_by_attribute("AnnotationRef", "ID", annotation.attribute("ID").value())) continue;
    const std::string space = annotation.attribute("Namespace").value();
    if (space.ends_with("dimension/modulo")) {
      stack.warnings.add({stack.files.front(),
                          "has a further axis, such as of angles or lifetimes, which stays folded into its slices, "
                          "channels or frames."});
    }
    const std::vector<std::string> lines = split(annotation.child_value("Value"), "\n");
    if (space != ownNamespace || lines.size() != 3) continue;
    // Another program may have kept the annotation and changed the cells.
    const std::optional<Affine> own = placementIn(lines[1]);
    const Vec3 spacing = data.grid.spacing();
    const auto& size = data.grid.size;
    if (own && lines[0] == toText(size[0]) + " " + toText(size[1]) + " " + toText(size[2]) &&
        length(Grid{.indexToWorld = *own}.spacing() - spacing) < 1e-6 * length(spacing)) {
      place(data, *own);
    }
    applyNotes(lines[2], data);
  }
}

void addChannels(const Description& data, int samples, pugi::xml_node pixels) {
  const bool byWavelength = std::ssize(data.wavelengthsNanometres) == data.wavelengths && data.channels == 1;
  for (std::int64_t i = 0; i < data.wavelengths * data.channels / samples; ++i) {
    pugi::xml_node channel = pixels.append_child("Channel");
    channel.append_attribute("ID") = ("Channel:0:" + std::to_string(i)).c_str();
    if (byWavelength) {
      channel.append_attribute("Name") = (toText(data.wavelengthsNanometres[i], 6) + " nm").c_str();
    } else if (samples == 1 && !data.channelNames.empty()) {
      channel.append_attribute("Name") = data.channelNames[i % data.channels].c_str();
    }
    channel.append_attribute("SamplesPerPixel") = samples;
  }
}

void addNotes(Description data, pugi::xml_node image) {
  data.channelNames.clear();
  data.frameSeconds.clear();
  const std::string notes = notesOf(data);
  const Grid& grid = data.grid;
  if (notes.empty() && grid.indexToWorld == Affine::scaling(grid.spacing())) return;
  image.append_child("AnnotationRef").append_attribute("ID") = "Annotation:0";
  pugi::xml_node annotation = image.parent().append_child("StructuredAnnotations").append_child("CommentAnnotation");
  annotation.append_attribute("ID") = "Annotation:0";
  annotation.append_attribute("Namespace") = ownNamespace;
  annotation.append_child("Value").text() =
      (toText(grid.size[0]) + " " + toText(grid.size[1]) + " " + toText(grid.size[2]) + "\n" +
       (grid.space == Space::ground ? "" : placementText(grid.indexToWorld)) + "\n" + notes)
          .c_str();
}

}  // namespace

void readOmeFields(pugi::xml_node image, PageStack& stack) {
  const pugi::xml_node pixels = image.child("Pixels");
  Description& data = stack.description;
  if (std::string_view(pixels.attribute("Type").value()) == "int8" && data.encoding.type == ValueType::uint8)
    data.encoding.type = ValueType::int8;
  if (std::string_view(pixels.attribute("Type").value()) == "int16" && data.encoding.type == ValueType::uint16)
    data.encoding.type = ValueType::int16;
  readSpacing(pixels, stack);
  readTimes(pixels, data);
  readChannelNames(pixels, data);
  readAnnotations(image, stack);
}

std::string omeText(const Description& description, int samples) {
  const Grid& grid = description.grid;
  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  declaration.append_attribute("version") = "1.0";
  declaration.append_attribute("encoding") = "UTF-8";
  pugi::xml_node root = document.append_child("OME");
  root.append_attribute("xmlns") = "http://www.openmicroscopy.org/Schemas/OME/2016-06";
  root.append_attribute("Creator") = "Diptych";
  pugi::xml_node image = root.append_child("Image"), pixels = image.append_child("Pixels");
  image.append_attribute("ID") = "Image:0";
  const auto set = [&](const std::string& name, const std::string& value) {
    pixels.append_attribute(name.c_str()) = value.c_str();
  };
  const ValueType type = description.encoding.type;
  set("ID", "Pixels:0");
  set("DimensionOrder", "XYCZT");
  set("Type", type == ValueType::float32 ? "float" : type == ValueType::float64 ? "double" : toText(type));
  for (int axis = 0; axis < 3; ++axis) set(std::string("Size") + "XYZ"[axis], std::to_string(grid.size[axis]));
  set("SizeC", std::to_string(description.channels * description.wavelengths));
  set("SizeT", std::to_string(description.frames));
  if (samples > 1) set("Interleaved", "true");
  const auto unit = description.metadata.find(lengthUnitKey);
  const bool inPixels =
      unit != description.metadata.end() && unit->second.starts_with("pixel") && grid.spacing() == Vec3{1, 1, 1};
  // In microns, the default, which is all that some programs read.
  for (int axis = 0; axis < 3 && !inPixels && (grid.space == Space::patient || grid.space == Space::scanner); ++axis) {
    set(physicalSize(axis), toText(grid.spacing()[axis] * 1000, 12));
  }
  const std::vector<double>& seconds = description.frameSeconds;
  if (const std::optional<double> step = evenStep(seconds)) set("TimeIncrement", toText(*step, 12));
  addChannels(description, samples, pixels);
  pixels.append_child("TiffData").append_attribute("PlaneCount") =
      grid.size[2] * description.frames * description.wavelengths * description.channels / samples;
  for (std::size_t frame = 0; frame < seconds.size() && seconds.size() > 1; ++frame) {
    pugi::xml_node plane = pixels.append_child("Plane");
    for (const char* name : {"TheZ", "TheC"}) plane.append_attribute(name) = 0;
    plane.append_attribute("TheT") = frame;
    plane.append_attribute("DeltaT") = toText(seconds[frame]).c_str();
  }
  addNotes(description, image);
  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  return text.str();
}

}  // namespace diptych::detail
