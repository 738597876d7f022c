#pragma once

#include <cstddef>
#include <memory>

namespace diptych {

class File;

using Bytes = std::shared_ptr<std::byte>;

/// The part of a memory budget (0 for the default) that one reader or writer may keep.
std::size_t fileBudget(std::size_t memoryBytes);

/// Uninitialised room for all of a file's values: in memory within `fileBudget`, else in a mapped temporary file.
Bytes allocateScratch(std::size_t bytes, std::size_t memoryBytes);

namespace detail {

/// A temporary file of this size, which has no name and so is gone once it is closed.
std::unique_ptr<File> scratchFile(std::size_t bytes);

}  // namespace detail

/// All of a file that is not empty, mapped for reading.
std::shared_ptr<const std::byte> mapFile(const File& file);

}  // namespace diptych
