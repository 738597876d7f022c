#include "core/io/volumes/itk_writer.h"

#include <itkMetaDataObject.h>

#include "core/io/notes.h"
#include "core/io/volumes/itk_reader.h"

namespace diptych::detail {

void writeWithItk(itk::ImageIOBase& io, const std::filesystem::path& path, const Description& description,
                  const std::byte* values, const ItkItems& items) {
  // ITK goes by the extension, and knows it in lower case only. It would give a.nhdr the a.raw of a.mhd.
  const std::string extension = extensionOf(path);
  const auto lower = path.parent_path() / (stemOf(path) + (extension == ".nhdr" ? extension : "") + extension);
  {
    const std::scoped_lock lock(itkMutex());
    describeToItk(description, io);
    for (const auto& [key, value] : items) itk::EncapsulateMetaData(io.GetMetaDataDictionary(), key, value);
    selectAll(io);
    io.SetFileName(lower.string());
    io.Write(values);
  }
  std::filesystem::rename(lower, path);
}

ItkItems notesAsItems(const Description& description) {
  constexpr std::size_t longestPiece = 200;
  const std::string notes = notesOf(description);
  ItkItems items;
  for (std::size_t start = 0; start < notes.size(); start += longestPiece) {
    // MetaIO would drop a colon at the start.
    items[notesKey(static_cast<int>(start / longestPiece))] = "|" + notes.substr(start, longestPiece);
  }
  return items;
}

Error incompleteError(const std::filesystem::path& path) {
  return fileError(path, "cannot be written in full.", {"Is the disk full?"});
}

void requireReadable(ImageReader& reader, const std::filesystem::path& path) {
  if (!reader.CanReadFile(path.c_str())) throw incompleteError(path);
}

void requireReferable(const std::filesystem::path& path) {
  const bool detached = extensionOf(path) == ".mhd" || extensionOf(path) == ".nhdr";
  const std::string name = path.filename();
  if (detached && (name.find('%') != std::string::npos || name.starts_with(' ') || name.starts_with("LIST"))) {
    throw usageError(
        aboutFile(path, "has a %, or starts with a blank or LIST, which a header cannot refer to. Use .mha or .nrrd."));
  }
  if (extensionOf(path) == ".nhdr" && name[1] == ':')
    throw usageError(aboutFile(path, "starts as a Windows drive does, which a header cannot refer to. Use .nrrd."));
}

WritePlan planBareVolume(const Description& description, const std::filesystem::path& path) {
  if (description.frames > 1 || description.wavelengths > 1) {
    throw usageError(aboutFile(path, "can hold one frame only. Select one, or use .nii.gz or .nrrd."));
  }
  WritePlan plan = planPlainNumbers(description);
  const Grid& grid = description.grid;
  for (int axis = 0; axis < 3; ++axis) {
    if (length(normalised(grid.indexToWorld.axes[axis]) - Affine{}.axes[axis]) < 1e-6) continue;
    plan.losses.emplace_back("loses the directions of the axes. Use .nii.gz or .nrrd to keep them.");
    break;
  }
  noteNamesLost(description, plan);
  return plan;
}

}  // namespace diptych::detail
