#pragma once

#include <map>

#include "core/batch/batch.h"

namespace diptych {

/// One input of a batch.
struct BatchItem {
  std::string input;    ///< What opens it.
  std::string name;     ///< Relative to the folder or list that gave it, as "cats/a.jpg". It keys the random draws.
  std::string stem;     ///< The same without its extension.
  std::string labels;   ///< What opens its labels, if it has any.
  bool isCase = false;  ///< Its channels are files of their own, as in nnU-Net.
  /// What opens each layer that comes from a folder; empty if that has none for this input.
  std::map<std::string, std::string> layers;
  bool isRecord = false;  ///< Of an LMDB or a tar.
};

using Warn = std::function<void(const std::string&)>;

/// In the order of their names. Throws if there are none, or if their outputs would collide with each other or with
/// them.
std::vector<BatchItem> listItems(const Batch& batch, Warnings& warnings);
std::vector<BatchItem> listItems(const Batch& batch, const Warn& warn);

/// The name of a sample's outputs within their folders, without the extension.
std::string outputStem(const Batch& batch, const BatchItem& item, std::int64_t sample);

namespace detail {

/// As `listItems`, for inputs that are only read.
std::vector<BatchItem> findItems(const Batch& batch, Warnings& warnings);

/// True for a folder of files that go with inputs by name, rather than one dataset.
bool isPairedFolder(const std::filesystem::path& path);
/// What such a folder holds, by relative name without the extension. Throws if two files have the same.
std::map<std::string, std::string> filesByStem(const std::filesystem::path& folder,
                                               const std::vector<std::filesystem::path>& passedOver = {});
/// The same for layers, where the channels of a case also go by its name.
std::map<std::string, std::string> layersByStem(const std::filesystem::path& folder,
                                                const std::vector<std::filesystem::path>& passedOver = {});

}  // namespace detail

}  // namespace diptych
