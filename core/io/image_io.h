#pragma once

#include <itkImageIOBase.h>

#include <memory>

#include "core/data/description.h"

// What the project's ImageIO classes share, and the translation between ITK's terms and ours.
namespace diptych {

/// ITK counts references itself; this hands its first one to a shared pointer.
template <class Io, class... Arguments>
std::shared_ptr<Io> makeImageIO(Arguments&&... arguments) {
  return {new Io(std::forward<Arguments>(arguments)...), [](Io* io) { io->UnRegister(); }};
}

/// Sets ITK's header fields. After x and y come z, the wavelengths and the frames, as far as the data has them.
void describeToItk(const Description& description, itk::ImageIOBase& io);

/// The reverse: grid, frames, channels and type. The kind and the space are left to the caller.
Description describeFromItk(const itk::ImageIOBase& io);

/// Sets the kind and the space, for formats that hold both pictures and scans: only a plane of unit cells at the origin
/// is a picture.
void classifyByGrid(Description& description);

/// Makes all of the data the region that ITK reads or writes.
void selectAll(itk::ImageIOBase& io);

namespace detail {
/// As RGB or RGBA, where a format tells those from other channels.
bool storesAsColour(const Description& description);
/// Makes a region the one that ITK reads or writes, in data described by `describeToItk`.
void selectRegion(itk::ImageIOBase& io, const Description& description, const Region& region);
}  // namespace detail
/// The region that ITK asks for, in data described by `describeToItk`.
Region regionOf(const itk::ImageIOBase& io, const Description& description);

/// The text of an ITK failure, without its source position and class name.
std::string causeOf(const itk::ExceptionObject& failure);

}  // namespace diptych
