#pragma once

#include "core/batch/items.h"

// How a batch knows that what it read is still the same, on any machine that shares the files.
namespace diptych::detail {

using Files = std::vector<std::filesystem::path>;

/// FNV-1a, which is the same on every machine.
std::string fingerprintOf(const std::string& text);

/// Of the files' sizes and times, and not of their names: data that has moved is still the same.
std::string stampOf(const Files& files);

/// What an input's name stands for: a file, all below a folder, or the channels of a case.
Files filesNamedBy(const std::string& input);

/// What a sample was made from.
struct InputStamps {
  std::string input;
  std::string place;  ///< Of the input, from the output folder, which does not depend on the working folder.
  /// Side-car files and those that steps read. Relative to the input's folder if they lie within it.
  std::vector<std::string> alsoRead;
  std::string others;  ///< Of those, the labels, the layers, and what all inputs share.
};

/// Of the files that were read for an item, those that its names do not stand for.
std::vector<std::string> otherFilesRead(const BatchItem& item, const Files& read);

InputStamps stampsOf(const Batch& batch, const BatchItem& item, const std::vector<std::string>& alsoRead,
                     const std::string& sharedStamp);

/// Absolute, without links and without a slash at the end.
std::filesystem::path resolved(const std::filesystem::path& path);

}  // namespace diptych::detail
