#include "core/io/image_io.h"

#include <algorithm>

#include "core/data/default_look.h"
#include "core/data/text.h"
#include "core/io/notes.h"
#include "core/io/storage/file.h"

namespace diptych {
namespace {

using Component = itk::IOComponentEnum;

/// In the order of `ValueType`.
constexpr std::array components{Component::UCHAR, Component::CHAR, Component::USHORT, Component::SHORT,
                                Component::UINT,  Component::INT,  Component::FLOAT,  Component::DOUBLE};

std::vector<int> itkAxes(const Description& description) {
  std::vector<int> axes{xAxis, yAxis};
  const bool inSpace = description.grid.space == Space::patient || description.grid.space == Space::scanner;
  const Affine& place = description.grid.indexToWorld;
  const bool offPlane = inSpace && (place.origin.z != 0 || place.axes[2] != Vec3{0, 0, 1});
  if (description.grid.size[2] > 1 || description.wavelengths > 1 || description.frames > 1 || offPlane) {
    axes.push_back(zAxis);
  }
  if (description.wavelengths > 1) axes.push_back(wavelengthAxis);
  if (description.frames > 1) axes.push_back(frameAxis);
  return axes;
}

}  // namespace

void describeToItk(const Description& description, itk::ImageIOBase& io) {
  const std::vector<int> axes = itkAxes(description);
  const unsigned count = axes.size();
  const Affine& place = description.grid.indexToWorld;
  const std::vector<double>& seconds = description.frameSeconds;
  io.SetNumberOfDimensions(count);
  for (unsigned i = 0; i < count; ++i) {
    io.SetDimensions(i, description.whole().size(axes[i]));
    std::vector<double> direction(count);
    if (i < 3) {
      const double spacing = length(place.axes[i]);
      for (unsigned j = 0; j < std::min(count, 3U); ++j) direction[j] = place.axes[i][j] / spacing;
      io.SetSpacing(i, spacing);
      io.SetOrigin(i, place.origin[i]);
    } else {
      const bool timed = axes[i] == frameAxis && seconds.size() > 1 && seconds[1] > seconds[0];
      direction[i] = 1;
      io.SetSpacing(i, timed ? seconds[1] - seconds[0] : 1);
      io.SetOrigin(i, timed ? seconds[0] : 0);
    }
    io.SetDirection(i, direction);
  }

  using Pixel = itk::IOPixelEnum;
  const bool colour = detail::storesAsColour(description);
  io.SetComponentType(components[static_cast<int>(description.encoding.type)]);
  io.SetNumberOfComponents(description.channels);
  io.SetPixelType(description.channels == 1 ? Pixel::SCALAR
                  : !colour                 ? Pixel::VECTOR
                  : description.hasAlpha    ? Pixel::RGBA
                                            : Pixel::RGB);
}

Description describeFromItk(const itk::ImageIOBase& io) {
  const unsigned count = io.GetNumberOfDimensions();
  if (count < 1 || count > axisCount) {
    throw fileError(io.GetFileName(), "has " + std::to_string(count) + " axes; 1 to 5 can be read.");
  }
  if (io.GetComponentType() == Component::UNKNOWNCOMPONENTTYPE)
    throw cutShortError(io.GetFileName(), "its header gives no known type");
  Description description;
  Affine& place = description.grid.indexToWorld;
  for (unsigned i = 0; i < std::min(count, 3U); ++i) {
    description.grid.size[i] = io.GetDimensions(i);
    place.origin[i] = io.GetOrigin(i);
    const std::vector<double> direction = io.GetDirection(i);
    for (unsigned j = 0; j < std::min(count, 3U); ++j) place.axes[i][j] = direction[j] * io.GetSpacing(i);
  }
  if (count == 5) description.wavelengths = io.GetDimensions(3);
  if (count >= 4) {
    description.frames = io.GetDimensions(count - 1);
    // ITK has no way to say that the step is unknown, but to leave it at 1.
    const double step = io.GetSpacing(count - 1), start = io.GetOrigin(count - 1);
    if (step != 1 || start != 0) description.frameSeconds = detail::evenSeconds(description.frames, start, step);
  }
  description.channels = static_cast<int>(io.GetNumberOfComponents());

  // What is left are the 64-bit integers.
  const auto found = std::ranges::find(components, io.GetComponentType());
  description.encoding.type =
      found == components.end() ? ValueType::int32 : static_cast<ValueType>(found - components.begin());
  return description;
}

void classifyByGrid(Description& description) {
  const bool picture = description.grid.size[2] == 1 && description.grid.indexToWorld == Affine{};
  description.kind = picture ? Kind::picture : Kind::volume;
  description.grid.space = picture ? Space::pixels : Space::patient;
  description.hasAlpha = picture && description.channels == 4 && description.encoding.type == ValueType::uint8;
}

bool detail::storesAsColour(const Description& description) {
  return isColour(description) && description.encoding.type == ValueType::uint8;
}

void selectAll(itk::ImageIOBase& io) {
  itk::ImageIORegion all(io.GetNumberOfDimensions());
  for (unsigned axis = 0; axis < io.GetNumberOfDimensions(); ++axis) all.SetSize(axis, io.GetDimensions(axis));
  io.SetIORegion(all);
}

void detail::selectRegion(itk::ImageIOBase& io, const Description& description, const Region& region) {
  const std::vector<int> axes = itkAxes(description);
  itk::ImageIORegion asked(axes.size());
  for (unsigned i = 0; i < axes.size(); ++i) {
    asked.SetIndex(i, region.begin[axes[i]]);
    asked.SetSize(i, region.size(axes[i]));
  }
  io.SetIORegion(asked);
}

Region regionOf(const itk::ImageIOBase& io, const Description& description) {
  const std::vector<int> axes = itkAxes(description);
  const itk::ImageIORegion& asked = io.GetIORegion();
  Region region;
  for (unsigned i = 0; i < std::min<unsigned>(axes.size(), asked.GetImageDimension()); ++i) {
    region = region.with(axes[i], asked.GetIndex(i), asked.GetIndex(i) + asked.GetSize(i));
  }
  return region;
}

std::string causeOf(const itk::ExceptionObject& failure) {
  std::string text = split(trimmed(failure.GetDescription()), "\n").back();
  if (const std::size_t start = text.find("): "); text.starts_with("ITK ERROR") && start != std::string::npos) {
    text.erase(0, start + 3);
  }
  return text;
}

}  // namespace diptych
