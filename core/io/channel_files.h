#pragma once

#include <optional>

#include "core/io/write.h"

// nnU-Net keeps each channel of "case.nii.gz" in a file of its own: "case_0000.nii.gz", "case_0001.nii.gz" ...
namespace diptych {

std::filesystem::path channelFile(const std::filesystem::path& casePath, int channel);

/// The case that a file is a channel of, if it is named like one.
std::optional<std::filesystem::path> caseOf(const std::filesystem::path& path);

/// Those that exist, from channel 0 up to the first that is missing.
std::vector<std::filesystem::path> channelFilesOf(const std::filesystem::path& casePath);

/// The first channel from `channel` on that exists, within as many as a case is likely to have.
std::optional<std::filesystem::path> channelFileFrom(const std::filesystem::path& casePath, int channel);

/// Writes each channel to its own file. Throws if a file that is there would pass for one more.
OpenSink createChannelSinks(const std::filesystem::path& casePath, const Description& description,
                            WriteOptions options);

}  // namespace diptych
