#pragma once

#include <string>
#include <vector>

#include "core/data/warnings.h"
#include "core/io/storage/raw_array.h"

namespace diptych {

/// What the header of a NIfTI-1, NIfTI-2 or Analyze file says, in LPS millimetres.
struct NiftiHeader {
  static constexpr std::size_t longest = 544;

  Description description;
  StoredType type;
  std::int64_t dataOffset = 0;
  bool interleaved = false;  ///< Colours are; other channels follow one another as whole volumes.
  bool rasVectors = false;   ///< The channels are displacements whose x and y have the opposite sign from ours.
  Warnings warnings;

  RawLayout layout() const;
};

NiftiHeader parseNiftiHeader(const std::string& bytes, const std::filesystem::path& path);

/// NIfTI-1 unless an axis is too long for it. The values follow at once, in `niftiLayout`.
std::string niftiHeaderBytes(const Description& description);
RawLayout niftiLayout(const Description& description, std::int64_t offset);

namespace detail {
/// The ".hdr" or the ".img" of the pair that a file belongs to, whether or not it exists.
std::filesystem::path partOfPair(const std::filesystem::path& path, const std::string& extension);
/// True for either file of an Analyze or NIfTI pair, and not for ENVI's, ESRI's or Erdas's, which are named alike.
bool isNiftiPair(const std::filesystem::path& path);
}  // namespace detail

}  // namespace diptych
